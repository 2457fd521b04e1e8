"""The device, the executor and timestamps: the only code that imports wgpu."""

"""Effects that are drawn into the lit scene before the finish.

They are transparency (`blend`, `glass`, `glass_shadows`, `caustics`), ray-marched volumes (`haze`, `steam`),
particles (`motes`, `petals`) and distance-field text (`label`).
"""

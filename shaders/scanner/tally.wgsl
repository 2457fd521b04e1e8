#import scanner/queue

@compute @workgroup_size(2)
fn main(@builtin(local_invocation_index) phase: u32) {
    atomicAdd(&tally[0], max(queue[phase], queue_room()) - queue_room());
}

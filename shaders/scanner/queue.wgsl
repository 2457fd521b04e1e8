// Large triangles wait in `queue`, a cell at a time. It starts with each phase's count, and an entry is two words: the
// triangle's number, and its view above its cell's index.

const QUEUE_START = 4u;

fn queue_room() -> u32 {
    return (arrayLength(&queue) - QUEUE_START) / 2u;
}

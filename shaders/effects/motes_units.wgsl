const STEPS_TO_WHITE = 4096.0;
const BRIGHTEST = 256.0;  // of one mote, so that thousands fit in a word

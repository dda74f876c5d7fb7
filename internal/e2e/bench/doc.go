// Command bench times tasuki from outside, beside the TUIs of the pinned CLIs,
// and prints Markdown tables. It needs Linux.
//
//	bench [-rounds N] [MEASURE...] BINARY
//
// Each program runs on the stand-in model, in a world of its own and a 120×40
// pty. A time ends when the pty delivers the output that completes the awaited
// screen, so the emulator's work is no part of it. A figure is the median of its
// samples, and what is compared takes turns within each round.
package main

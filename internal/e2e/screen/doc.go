// Package screen runs a program in a pseudo-terminal behind a terminal
// emulator, and drives it as a person would. Screen tests, the benchmark and
// the README's picture share it. It needs Unix.
package screen

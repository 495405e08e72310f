package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"facelive/internal/engine/overlay"
	"facelive/internal/engine/pipeline"
	"facelive/recognize"
)

func addStrictnessFlag(flags *pflag.FlagSet, s *recognize.Strictness) {
	flags.Var(choice(s, recognize.Low, recognize.Normal, recognize.High), "strictness", "how sure to be before naming: higher gives fewer names, and fewer wrong ones")
}

func addBlurFlag(flags *pflag.FlagSet, b *overlay.Blur) {
	flags.Var(choice(b, overlay.BlurNone, overlay.BlurStrangers, overlay.BlurAll), "blur", "whose faces to hide in the pictures and video that it shows or writes")
}

func addRotateFlag(flags *pflag.FlagSet, r *pipeline.Rotation) {
	flags.Var(choice(r, pipeline.Rotations...), "rotate", "turn the picture clockwise by so many degrees (default: as its faces show)")
}

// choice is a flag that takes one of a few words, in any letter case.
func choice[T ~string](value *T, allowed ...T) pflag.Value { return choiceFlag[T]{value, allowed} }

type choiceFlag[T ~string] struct {
	value   *T
	allowed []T
}

func (c choiceFlag[T]) String() string { return string(*c.value) }

func (c choiceFlag[T]) Type() string {
	words := make([]string, len(c.allowed))
	for i, word := range c.allowed {
		words[i] = string(word)
	}
	return strings.Join(words, "|")
}

func (c choiceFlag[T]) Set(text string) error {
	word := T(strings.ToLower(text))
	if !slices.Contains(c.allowed, word) {
		return fmt.Errorf("choose one of %s", c.Type())
	}
	*c.value = word
	return nil
}

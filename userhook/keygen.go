package main

import (
	"fmt"

	"github.com/mcphook/mcphook/maskers"
)

type keygenCommand struct{}

func (keygenCommand) Help() string {
	return `The output serves as MCPHOOK_KEY or as MCPHOOK_TOKEN. Make one for each.

Example:

    export MCPHOOK_KEY=$(userhook keygen)`
}

func (keygenCommand) Run() error {
	_, err := fmt.Println(maskers.NewKey())
	return err
}

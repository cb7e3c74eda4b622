// Command train builds the model of internal/recognise/names, or the weights of internal/recognise/scorer.
// It runs from the root of the repository. docs/names.md describes the methods and the data.
package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/mcphook/mcphook/internal/recognise/names/model"
)

type cli struct {
	Data      string `arg:"" type:"existingdir" help:"The folder that holds train/ and lists/."`
	Tokenizer string `required:"" type:"existingfile" env:"XLMR_TOKENIZER" help:"The tokenizer.json of FacebookAI/xlm-roberta-base."`
	Scorer    bool   `help:"Train the scorer of labels and values, which reads the name model, in place of that model."`
	HoldOut   bool   `help:"Leave some of the labelled data out, and print the scores on it. For tuning: nothing is written."`
}

func main() {
	var c cli
	kong.Parse(&c, kong.Name("train")).FatalIfErrorf(c.run())
}

func (c cli) run() error {
	data, err := load(os.DirFS(c.Data), c.Tokenizer)
	if err != nil {
		return err
	}
	if c.Scorer {
		return c.runScorer(data)
	}
	m, heldOut, err := train(data, c.HoldOut)
	if err != nil {
		return err
	}
	for _, set := range heldOut {
		fmt.Println(set.name, curve(m, set.texts))
	}
	if c.HoldOut {
		return nil
	}
	return os.WriteFile("internal/recognise/names/model.bin", []byte(m), 0o644)
}

func (c cli) runScorer(data *data) error {
	weights, report, err := trainScorer(data, c.HoldOut)
	if err != nil {
		return err
	}
	if c.HoldOut {
		fmt.Println(report)
		return nil
	}
	return os.WriteFile("internal/recognise/scorer/weights.bin", weights, 0o644)
}

// train returns the model and, if holdOut is set, the labelled text that it did not see.
func train(data *data, holdOut bool) (m model.Model, heldOut []corpus, err error) {
	g, builder := newGrammar(), new(model.Builder)
	listings := latinListings(data, g)
	dictionary := newDictionary(data, g)
	if err := errors.Join(writeLatin(builder, listings), writePhrases(builder, data, g), dictionary.write(builder)); err != nil {
		return "", nil, err
	}
	addLatinSlots(g, data, listings)
	addHanSlots(g, data, dictionary)

	texts, err := technicalLines(listings)
	if err != nil {
		return "", nil, err
	}
	for _, set := range data.labelled {
		unseen := corpus{name: set.name}
		for i, t := range set.texts {
			if holdOut && i/20%10 == 0 { // in blocks, since neighbouring sentences share their names
				unseen.texts = append(unseen.texts, t)
			} else {
				texts = append(texts, set.variants(i, g, listings)...)
			}
		}
		if holdOut {
			heldOut = append(heldOut, unseen)
		}
	}
	for _, line := range data.lines["train/zh_neg_crosswoz"] {
		texts = append(texts, text{Text: line})
	}
	texts = slices.Concat(texts, g.texts("english", 100_000), g.texts("chinese", 200_000), g.texts("abroad", 20_000))
	fit(builder, examples(builder.Model(), texts), g.random)
	return builder.Model(), heldOut, nil
}

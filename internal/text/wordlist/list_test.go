package wordlist

import (
	"context"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
)

func matches(l *List, text string) (all [][2]int) {
	_ = l.Scan(context.Background(), text, func(start, end int) { all = append(all, [2]int{start, end}) })
	return all
}

func TestExamples(t *testing.T) {
	l := New([]string{"Ann", " ann lee\r", "Lee Smith", "", "猎鹰", "猎鹰计划", "C++", "José", "O'Neill", "ΟΔΟΣ", "tom", "K3计划"})
	for text, want := range map[string]string{
		"ANN, Joann, Anna, ann_x, ann2":  "ANN|ann",
		"Ann\r\n  Lee Smith":             "Ann\r\n  Lee|Lee Smith",
		"启动猎鹰计划和猎鹰号, 请Ann看":              "猎鹰计划|猎鹰|Ann",
		"c++17 abc++":                    "c++",
		"JOSÉ Jose\u0301 Jose Josée":     "JOSÉ|Jose\u0301",
		"o’neill οδος Ａｎｎ":               "o’neill|οδος|Ａｎｎ",
		"\u200bA\u200bnn\u200b 猎\u200d鹰": "A\u200bnn|猎\u200d鹰",
		`a\nAnn C:\tom`:                  "Ann|tom",
		"新k3计划 ak3计划 \xffann\xff":        "k3计划|ann",
	} {
		var got []string
		for _, m := range matches(l, text) {
			got = append(got, text[m[0]:m[1]])
		}
		expect.Equal(t, want, strings.Join(got, "|"), text)
	}
}

func TestScanAgreesWithTryingEveryEntryEverywhere(t *testing.T) {
	letters := rapid.RuneFrom([]rune("甲乙丙"))
	proptest.Check(t, func(t *rapid.T) {
		entries := rapid.SliceOfN(rapid.StringOfN(letters, 1, 6, -1), 0, 8).Draw(t, "entries")
		text := rapid.StringOfN(letters, 0, 200, -1).Draw(t, "text") + strings.Repeat(strings.Join(entries, ""), 5)
		var want [][2]int
		covered := 0
		for start := range text {
			end := start
			for _, entry := range entries {
				if strings.HasPrefix(text[start:], entry) {
					end = max(end, start+len(entry))
				}
			}
			if end > max(start, covered) {
				want, covered = append(want, [2]int{start, end}), end
			}
		}
		if got := matches(New(entries), text); !slices.Equal(want, got) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestScanStopsWhenItsCallerHasGone(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	found := 0
	err := New([]string{"a"}).Scan(ctx, strings.Repeat("a ", 100_000), func(int, int) { found++; cancel() })
	if err == nil || found > 5000 {
		t.Fatalf("found %d, and returned %v", found, err)
	}
}

func FuzzScan(f *testing.F) {
	f.Add("ann lee,猎鹰", `x\nAnn  LEE 猎鹰`)
	f.Fuzz(func(t *testing.T, list, text string) {
		previous := [2]int{-1, 0}
		for _, m := range matches(New(strings.Split(list, ",")), text) {
			if m[0] <= previous[0] || m[1] <= max(m[0], previous[1]) || m[1] > len(text) {
				t.Fatalf("%v after %v", m, previous)
			}
			previous = m
		}
	})
}

func TestALongTextIsSearchedAsItsLinesAre(t *testing.T) {
	list, line := New([]string{"Project Falcon", "falcon nine", "猎鹰"}), "the project  FALCON nine, 猎鹰号 \\nproject falcon"
	count := func(text string) (found []string) {
		if err := list.Scan(t.Context(), text, func(start, end int) { found = append(found, text[start:end]) }); err != nil {
			t.Fatal(err)
		}
		return found
	}
	var text strings.Builder
	const lines = 3000
	for n := range lines {
		text.WriteString(line + strings.Repeat("-", n%7) + "; " + strings.Repeat("x", n%100) + "\n")
	}
	want := []string{"project  FALCON", "FALCON nine", "猎鹰", "project falcon"}
	if got := count(text.String()); !slices.Equal(got, slices.Repeat(want, lines)) {
		t.Errorf("got %d matches, want %d", len(got), len(want)*lines)
	}
}

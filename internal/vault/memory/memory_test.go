package memory

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/text/literals"
)

func newMemory() *Memory { return New([]byte("a key of 24 bytes, or so")) }

// teach takes records of cells. One that was masked is written KIND=VALUE.
func teach(m *Memory, scope uint64, records ...[]string) {
	lesson := m.Lesson(scope)
	for i, cells := range records {
		for _, cell := range cells {
			if kind, value, masked := strings.Cut(cell, "="); masked {
				lesson.Learn(placeholder.KindOf(kind), value, i, slices.Values(cells))
			}
		}
	}
	m.Add(Decode(Encode(lesson.Marks())))
}

func recall(m *Memory, scope uint64, text string, neighbours ...string) (found []string) {
	m.Recall(scope, text, slices.Values(neighbours), func(start, end int, kind placeholder.Kind) {
		found = append(found, kind.String()+"="+text[start:end])
	})
	return found
}

func TestWhatIsFollowed(t *testing.T) {
	const keyLine = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKjMzEfYy"
	m := newMemory()
	teach(m, 0,
		[]string{"name=Ann Smith", "birthdate=1990-01-02", "secret=hunter2xyz", "phone=13812345678"},
		[]string{"name=Mark", "name=Brown"},
		[]string{"id=E48213907"},
		[]string{"storage.local", "secret=minio"},
		[]string{"name=欧阳修", "address=763 Broadway", "address=Suite 135", "secret=123456789"},
		[]string{"secret=-----BEGIN PRIVATE KEY-----\n" + keyLine + "\n-----END PRIVATE KEY-----\n"},
	)
	for text, want := range map[string][]string{
		"-3,hunter2xyz,old":                       {"secret=hunter2xyz"},
		`mysql -phunter2xyz`:                      {"secret=hunter2xyz"},
		"\x1b[1;31mhunter2xyz\x1b[m":              {"secret=hunter2xyz"},
		"hunter2xyz9 ahunter2xyz":                 nil,
		"id_rsa:2:" + keyLine + "\r\n":            {"secret=" + keyLine},
		"-----BEGIN PRIVATE KEY-----":             nil,
		"请欧阳修回电13812345678":                       {"name=欧阳修", "phone=13812345678"},
		"913812345678":                            nil,
		"released 1990-01-02\nby Ann Smith":       {"name=Ann Smith"},
		"Ann Smith,1990-01-02":                    {"name=Ann Smith", "birthdate=1990-01-02"},
		"欧阳修 1990-01-02":                          {"name=欧阳修"},
		"Checked E48213907 today":                 {"id=E48213907"},
		"x | minio\nid | 7\nhost | storage.local": {"secret=minio"},
		"x: minio\n\nhost: storage.local":         nil,
		"Mark the date":                           nil,
		"+Mark,Brown":                             {"name=Mark", "name=Brown"},
		"image: minio":                            nil,
		"we run minio on storage.local":           nil,
		"+storage.local,minio":                    {"secret=minio"},
		"order 123456789\nto Suite 135":           nil,
		"763 Broadway, Suite 135":                 {"address=763 Broadway", "address=Suite 135"},
	} {
		expect.Equal(t, want, recall(m, 0, text), text)
	}
	expect.Equal(t, []string{"secret=minio"}, recall(m, 0, "minio", "7", "storage.local"))
	expect.Equal(t, []string{"birthdate=1990-01-02"}, recall(m, 0, "1990-01-02", "13812345678"))
	expect.Equal(t, nil, recall(m, 0, "1990-01-02", "shipped"))
}

func TestScopesAreApart(t *testing.T) {
	m := newMemory()
	teach(m, 1, []string{"secret=hunter2xyz"})
	expect.Equal(t, []string{"secret=hunter2xyz"}, recall(m, 1, "hunter2xyz"))
	expect.Equal(t, nil, recall(m, 2, "hunter2xyz"))
}

func TestSpaceIsBoundedAndSecretsOutlastOtherValues(t *testing.T) {
	m := newMemory()
	teach(m, 0, []string{"secret=hunter2xyz", "email=first@example.com"})
	for round := range 4 {
		lesson := m.Lesson(0)
		for i := range Capacity / 2 {
			lesson.Learn(placeholder.KindOf("phone"), fmt.Sprint(13800000000+round*Capacity+i), i, nil)
		}
		m.Add(lesson.Marks())
	}
	expect.Equal(t, true, m.young.count+m.old.count <= Capacity)
	last := fmt.Sprint(13800000000 + 3*Capacity)
	expect.Equal(t, []string{"secret=hunter2xyz", "phone=" + last}, recall(m, 0, "hunter2xyz first@example.com "+last))
}

func TestAMaskedStretchIsTriedOnlyForSomethingLonger(t *testing.T) {
	m := newMemory()
	teach(m, 0, []string{"name=Ann Smith", "secret=hunter2xyz"})
	var found []int
	m.Recall(0, "Ann Smith, hunter2xyz, hunter2xyz", nil, func(start, _ int, _ placeholder.Kind) { found = append(found, start) },
		literals.Stretch{End: 3}, literals.Stretch{Start: 4, End: 9}, literals.Stretch{Start: 11, End: 21})
	expect.Equal(t, []int{0, 23}, found)
}

package fieldname

import (
	"bufio"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/testkit/expect"
)

func TestFieldsArePublicAndDataIsNot(t *testing.T) {
	for _, name := range []string{
		"diagnosis", "salary", "order_id", "orderid", "createdAt", "HTMLPage", "userIDs", "Date of birth", "address2", "@type", "_id", "q",
		"unit-price", "telefono", "诊断", "订单编号", "收货人手机号", "支付金额", "客户ID",
	} {
		expect.Equal(t, true, Public("", name), name)
	}
	for _, name := range []string{
		"rking", "r_king", "king", "r.price", "amy", "Amy Li", "jsmith_notes", "zhangsan", "hunter2", "u_1042", "user_1_2", "li@example.com",
		"张三", "王建国", "高峰", "张三的电话", "Иванов", "ǅ", "", "42", "/home/admin", "please send the parcel to the blue door", "患者已经确诊需要住院治疗",
	} {
		expect.Equal(t, false, Public("", name), name)
	}
}

func TestUnderAMapOfPeopleAnEverydayWordIsALogin(t *testing.T) {
	for parent, want := range map[string]bool{"users": false, "owners_by_login": false, "votesPerUser": false, "created_by": true, "config": true} {
		expect.Equal(t, want, Public(parent, "admin"), parent)
		expect.Equal(t, true, Public(parent, "total_count"), parent)
	}
}

// rowsOf skips the test if the public set is absent.
func rowsOf[Row any](t *testing.T, set string) (rows []Row) {
	t.Helper()
	file, err := os.Open(filepath.Join("../../../../shared/public", set))
	if err != nil {
		t.Skip("the public sets are absent")
	}
	defer file.Close()
	for lines := json.NewDecoder(bufio.NewReader(file)); lines.More(); {
		var row Row
		expect.OK(t, lines.Decode(&row))
		rows = append(rows, row)
	}
	return rows
}

func share(t *testing.T, what string, names map[string]bool) float64 {
	t.Helper()
	public := 0
	for name := range names {
		if Public("", name) {
			public++
		}
	}
	t.Logf("%d of %d %s are public", public, len(names), what)
	return float64(public) / float64(len(names))
}

func TestMostFieldsOfRealAPIsArePublic(t *testing.T) {
	member, names := regexp.MustCompile(`"([^"\\]+)\\*":`), map[string]bool{}
	for _, row := range rowsOf[struct{ Body string }](t, "api-replies-2.jsonl") {
		for _, found := range member.FindAllStringSubmatch(row.Body, -1) {
			names[found[1]] = true
		}
	}
	expect.Equal(t, true, share(t, "member names", names) > 0.85)
}

func TestLoginsMadeFromRealNamesAreNot(t *testing.T) {
	type row struct {
		Text  string
		Spans []struct {
			Start, End int
			Type       string
		}
	}
	logins := map[string]bool{}
	for _, set := range []string{"en_ewt", "en_presidio", "zh_gsd"} {
		for _, row := range rowsOf[row](t, "names/eval/"+set+".jsonl") {
			for _, span := range row.Spans {
				if span.Type != "PERSON" {
					continue
				}
				parts := strings.Fields(strings.ToLower(row.Text[span.Start:span.End]))
				first, last := parts[0], parts[len(parts)-1]
				logins[first], logins[last] = true, true
				if len(parts) > 1 {
					logins[first+"."+last], logins[first+last], logins[string([]rune(first)[:1])+last] = true, true, true
				}
			}
		}
	}
	expect.Equal(t, true, share(t, "logins", logins) < 0.02)
}

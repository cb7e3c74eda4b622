package detect

import (
	"strings"

	keys "github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// These find the secrets in commands, and in files whose lines have no labels.

// passwordFlags are the short flags that take a password, which depends on the program: ssh -p takes a port.
var passwordFlags = []struct {
	flag     string
	programs []string
	glued    bool // the password follows with no space
}{
	{"-p", []string{"mysql", "mariadb"}, true},
	{"-p", []string{"sshpass", "docker login", "podman login", "mongo", "az login"}, false},
	{"-a", []string{"redis-cli", "valkey-cli"}, false},
	{"-P", []string{"sqlcmd", "ipmitool"}, false},
	{"-w", []string{"ldap"}, false},
}

var (
	flagBytes     = chars.NewSet(alnum + "-_")
	argumentGaps  = chars.NewSet(" ,\"'\\")
	argumentBytes = chars.NewSet(alnum + "-_.~+/=%!$&*:@#?^")
)

// flag records the secret that the flag at i takes, if it takes one. It returns its end, or 0.
func (s *scanner) flag(i int) int {
	const longestFlag = 40
	name := s.text[i:min(len(s.text), i+longestFlag)]
	name = name[:flagBytes.Skip(name, 0)]
	if name == "-u" || name == "--user" {
		return s.curlPassword(i + len(name))
	}
	for _, f := range passwordFlags {
		if (name == f.flag) != f.glued && strings.HasPrefix(name, f.flag) && mentions(s.commandBefore(i), f.programs) {
			return s.argument(i+len(f.flag), 0)
		}
	}
	if argumentGaps[s.byteAt(i+len(name))] && len(name) > 2 && keys.Parse(name).Kind() == keys.Secret {
		const shortest = 6 // a manual goes on with a word after such a flag, so ask for a digit too
		return s.argument(i+len(name), shortest)
	}
	return 0
}

// commandBefore returns the end of the command that the flag at i belongs to, from its last password flag on.
func (s *scanner) commandBefore(i int) string {
	const longest = 160
	command := s.text[max(0, i-longest):i]
	s.work += len(command)
	command = command[strings.LastIndexAny(command, "\n;|&")+1:]
	return command[strings.LastIndex(command, " -p")+1:]
}

// argument records the argument after i as a secret. If shortest is not 0, it must have that length, and letters and digits.
func (s *scanner) argument(i, shortest int) int {
	start := s.skip(i, argumentGaps)
	value := s.text[start:min(len(s.text), start+4*sampleSize)]
	value = strings.TrimRight(value[:argumentBytes.Skip(value, 0)], ".:")
	if len(value) <= max(2, shortest-1) || chars.OneOf(rune(value[0]), "-$/.~%*@") || isVariable(value) || isStandIn(value) {
		return 0
	}
	mixed := strings.ContainsAny(value, chars.Digits) && strings.ContainsAny(value, chars.Lower+chars.Upper)
	if shortest > 0 && (!mixed || strings.Contains(value, "://")) {
		return 0
	}
	return s.found(start, s.skip(start+len(value), chars.Alnum), Secret)
}

// curlPassword returns the end of the password in curl's "-u name:password", whose flag ends at i, or 0.
func (s *scanner) curlPassword(i int) int {
	const maxCommand, maxLogin = 256, 256
	if !chars.OneOf(s.at(i), " =") {
		return 0
	}
	user := s.over(s.over(s.over(i, " ="), `\`), `"'`)
	login := s.text[user:min(len(s.text), user+maxLogin)]
	name, password, _ := strings.Cut(login[:userInfo.Skip(login, 0)], ":")
	command := s.text[max(0, i-maxCommand):i]
	_, command, isCurl := strings.Cut(command[max(0, strings.LastIndex(command, "curl ")):], "curl ")
	isCurl = isCurl && strings.Count(command, "\n") == strings.Count(command, "\\\n")+strings.Count(command, "\\\r\n")
	// Other commands take a user and a group in the same form: docker run -u 1000:1000.
	if password == "" || isVariable(password) || isStandIn(password) || !isCurl {
		return 0
	}
	start := user + len(name) + len(":")
	s.scan(user, anchors.Find(s.text, user), start-1)
	return s.found(start, start+len(password), Secret)
}

// pgpass returns the end of the password in a line such as db1:5432:shop:etl:secret, whose port is text[start:end], or 0.
func (s *scanner) pgpass(start, end int) int {
	const longestLine = 200
	isPort := s.has(start, "543") || s.has(start, "6432") || s.has(start, "6543")
	if !isPort || s.byteAt(start-1) != ':' || s.byteAt(end) != ':' {
		return 0
	}
	line, _, _ := strings.Cut(s.text[end+1:min(len(s.text), end+longestLine)], "\n")
	line = strings.TrimSuffix(line, "\r")
	s.work += len(line)
	colon := strings.LastIndexByte(line, ':')
	if strings.Count(line, ":") != 2 || strings.Contains(line, " ") || colon == len(line)-1 || isVariable(line[colon+1:]) {
		return 0
	}
	return s.found(end+1+colon+1, end+1+len(line), Secret)
}

package detect

import "testing"

func TestIP(t *testing.T) {
	mustMatch(t, IP,
		"from ‹81.2.69.77›. 来自‹89.160.20.8›的请求",
		"http://‹89.160.20.23›:8080/ root@‹81.2.69.77› ip=‹1.2.3.4›",
		"‹81.2.69.1›-‹81.2.69.9› ‹81.2.69.5›/32",
		"‹3.2.1.4›", "client ‹3.2.1.4›", "see ‹3.2.1.4›:8080", "try ‹5.6.7.8›", "see ‹3.2.1.104›",
		"signed in from ‹203.0.113.10›",
		"::ffff:‹81.2.69.77›",
		"‹2a02:cf40::1›, [‹2a02:cf40:0:1:2:3:4:5›]:443, ip:‹2408:8207:1851::a1›.",
	)
	mustNotMatch(t, map[string]string{
		"10.1.2.3 172.16.0.1 192.168.1.105 100.64.1.1 169.254.1.1":                                  "private",
		"127.0.0.1 0.0.0.0:8080 ::1 :: 255.255.255.0 224.0.0.1":                                     "no one's address",
		"fe80::2abc:1:2:3 fd00:2001:db8::1":                                                         "local",
		"81.2.69.256 81.2.69.07":                                                                    "not octets",
		"v1.2.3.4, version 120.1.2.3, 版本号：2.1.0.3, Version=4.1.2.3":                                 "versions",
		"pkg@1.2.3.4 lib-1.2.3.4.jar 1.2.3.4-beta pkg==2023.1.2.3 types==75.1.2.3 Chrome/120.0.0.0": "versions",
		"upgraded the agent from 2.1.0.3 to 2.1.0.4":                                                "versions",
		"addr = 203.0.113.10:1234, 192.0.2.0/24, 2001:db8::1":                                       "examples",
		"2.5.29.19": "an OID", "ip = '1.3.101.112'": "an OID",
		"详见设计文档 3.2.1.4 一节, as in 7.4.1.2":                                  "sections",
		"nameserver 8.8.8.8 223.5.5.5 114.114.114.114 2001:4860:4860::8888": "public resolvers",
		"1.3.6.1.4.1.311":                              "an OID",
		"std::vec::Vec cafe::brew a[2000::2]":          "code",
		"2024:03:15 14:32:01 20:1a:2b:3c:4d:5e":        "a time and a MAC address",
		"2a01:4f8c:1111:2222:3333:4444:5555:6666:7777": "a fingerprint: too many groups",
	})
}

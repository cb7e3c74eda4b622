package main

import (
	"cmp"
	"fmt"
	"net"
)

// listenAddress refuses an address that others could reach, unless the hook is guarded.
func listenAddress(flag string, getenv func(string) string, guarded bool) (*net.TCPAddr, error) {
	platformPort := cmp.Or(getenv("FC_CUSTOM_LISTEN_PORT"), getenv("FC_SERVER_PORT"))
	fallback := "127.0.0.1:9000"
	if platformPort != "" || getenv("FC_FUNCTION_NAME") != "" {
		fallback = ":" + cmp.Or(platformPort, "9000")
	}
	address, err := net.ResolveTCPAddr("tcp", cmp.Or(flag, fallback))
	if err != nil {
		return nil, fmt.Errorf("%w; write the address as HOST:PORT or :PORT", err)
	}
	if !address.IP.IsLoopback() && !guarded {
		return nil, fmt.Errorf(`%s is not loopback, so anyone could call the hook; set MCPHOOK_TOKEN (from "userhook keygen"), or pass --allow-anonymous`, address)
	}
	return address, nil
}

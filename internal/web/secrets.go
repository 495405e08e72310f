package web

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"net"
	"os"
	"strings"

	"github.com/google/renameio/v2"
)

// Token returns the token that is kept in a file, and makes it on first use.
func Token(path string) (string, error) {
	data, err := os.ReadFile(path)
	if token := strings.TrimSpace(string(data)); token != "" || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return token, err
	}
	token := rand.Text()
	return token, renameio.WriteFile(path, []byte(token+"\n"), 0o600)
}

// NetworkAddresses returns the IPv4 addresses by which other machines can reach this one.
func NetworkAddresses() []net.IP {
	var ips []net.IP
	addresses, _ := net.InterfaceAddrs() // with none, there is still loopback
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
			ips = append(ips, network.IP)
		}
	}
	return ips
}

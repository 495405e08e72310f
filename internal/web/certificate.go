package web

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/renameio/v2"

	"facelive/internal/config"
)

// Certificate is what a server shows for HTTPS: the user's, or one that it keeps in the data folder.
// It is safe for concurrent use.
type Certificate struct {
	access    config.Access
	dataDir   string
	addresses func() []net.IP

	mutex   sync.Mutex
	current tls.Certificate
	checked time.Time
}

// OpenCertificate loads or makes it.
func OpenCertificate(access config.Access, dataDir string) (c *Certificate, err error) {
	c = &Certificate{access: access, dataDir: dataDir, addresses: NetworkAddresses}
	if access.TLS == config.AutoTLS {
		return c, c.renew()
	}
	c.current, err = tls.LoadX509KeyPair(access.TLS, cmp.Or(access.TLSKey, access.TLS))
	if err != nil {
		err = fmt.Errorf("load the certificate %s and its key: %w", access.TLS, err)
	}
	return c, err
}

// Get is for [tls.Config.GetCertificate]. It follows the machine's addresses as they change.
func (c *Certificate) Get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.access.TLS == config.AutoTLS && time.Since(c.checked) > 5*time.Second {
		_ = c.renew() // on a full disk, the one before still serves its other addresses
	}
	return new(c.current), nil
}

// Authority returns the certificate that a tablet should trust, or nil if the user's own is served.
func (c *Certificate) Authority() []byte {
	if c == nil || c.access.TLS != config.AutoTLS {
		return nil
	}
	current, _ := c.Get(nil) // it never fails
	return current.Certificate[len(current.Certificate)-1]
}

// renew makes a new one if the kept one is about to expire, or lacks a host or an address.
func (c *Certificate) renew() error {
	c.checked = time.Now()
	hosts := append([]string{"localhost", "127.0.0.1", "::1"}, c.access.Hosts...)
	for _, ip := range c.addresses() {
		hosts = append(hosts, ip.String())
	}
	path := filepath.Join(c.dataDir, "tls.pem")
	kept, err := tls.LoadX509KeyPair(path, path)
	if err == nil && lasts(kept) && !slices.ContainsFunc(hosts, func(host string) bool { return kept.Leaf.VerifyHostname(host) != nil }) {
		c.current = kept
		return nil
	}
	machine, _ := os.Hostname() // with none, the addresses still serve
	machine = strings.ToLower(machine)
	authority, err := c.authorityFor(hosts, machine)
	var made tls.Certificate
	if err == nil {
		made, err = issue(leafFor(append(hosts, machineNames(machine, authority.Leaf)...)), &authority)
	}
	if err == nil {
		err = keep(path, made)
	}
	if err != nil {
		return fmt.Errorf("make a certificate: %w", err)
	}
	c.current = made
	return nil
}

func lasts(c tls.Certificate) bool { return time.Until(c.Leaf.NotAfter) > 90*24*time.Hour }

var (
	localDomains = []string{"localhost", "local", "lan", "internal", "home.arpa"}
	localRanges  = []string{"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "169.254.0.0/16", "127.0.0.0/8", "::1/128", "fc00::/7", "fe80::/10"}
)

// authorityFor returns the authority that is kept, so that tablets need trust it only once. Since its key could be
// stolen, it can vouch only for local names and private addresses. Any other host gets one whose key is thrown away.
func (c *Certificate) authorityFor(hosts []string, machine string) (tls.Certificate, error) {
	path := filepath.Join(c.dataDir, "authority.pem")
	if kept, err := tls.LoadX509KeyPair(path, path); err == nil && lasts(kept) && permits(kept.Leaf, hosts...) {
		return kept, nil
	}
	open := x509.Certificate{
		Subject: pkix.Name{CommonName: "facelive authority " + rand.Text()[:6]}, NotAfter: time.Now().AddDate(20, 0, 0),
		IsCA: true, MaxPathLenZero: true, KeyUsage: x509.KeyUsageCertSign,
	}
	local := open
	local.PermittedDNSDomainsCritical, local.PermittedDNSDomains = true, slices.Clone(localDomains)
	for _, text := range localRanges {
		_, network, _ := net.ParseCIDR(text) // they are valid
		local.PermittedIPRanges = append(local.PermittedIPRanges, network)
	}
	for _, name := range append([]string{machine}, hosts...) {
		if isPlainName(name) && !strings.Contains(name, ".") && !permits(&local, name) { // the name alone, since it may also be a top-level domain
			local.PermittedDNSDomains, local.ExcludedDNSDomains = append(local.PermittedDNSDomains, name), append(local.ExcludedDNSDomains, "."+name)
		}
	}
	if !permits(&local, hosts...) {
		return issue(&open, nil)
	}
	authority, err := issue(&local, nil)
	if err != nil {
		return authority, err
	}
	return authority, keep(path, authority)
}

func isPlainName(name string) bool {
	return name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-.") == ""
}

// permits reports whether an authority may vouch for all of some hosts.
func permits(authority *x509.Certificate, hosts ...string) bool {
	return len(authority.PermittedDNSDomains) == 0 || !slices.ContainsFunc(hosts, func(host string) bool {
		if ip := net.ParseIP(host); ip != nil {
			return !slices.ContainsFunc(authority.PermittedIPRanges, func(network *net.IPNet) bool { return network.Contains(ip) })
		}
		under := func(domain string) bool { return strings.HasSuffix(host, "."+domain) }
		return !slices.Contains(authority.PermittedDNSDomains, host) && !slices.ContainsFunc(localDomains, under)
	})
}

// machineNames are worth having, but not worth a new authority.
func machineNames(machine string, authority *x509.Certificate) []string {
	names := []string{machine, strings.TrimSuffix(machine, ".local") + ".local"}
	return slices.DeleteFunc(names, func(name string) bool { return !isPlainName(machine) || !permits(authority, name) })
}

func leafFor(hosts []string) *x509.Certificate {
	leaf := &x509.Certificate{
		Subject: pkix.Name{CommonName: "facelive"}, NotAfter: time.Now().AddDate(0, 0, 820), // Apple's devices allow 825 days
		KeyUsage: x509.KeyUsageDigitalSignature,
	}
	for _, host := range slices.Compact(slices.Sorted(slices.Values(hosts))) {
		if ip := net.ParseIP(host); ip != nil {
			leaf.IPAddresses = append(leaf.IPAddresses, ip)
		} else {
			leaf.DNSNames = append(leaf.DNSNames, host)
		}
	}
	return leaf
}

// issue makes a key and a certificate for it, which the authority signs, or with none the key itself.
func issue(template *x509.Certificate, authority *tls.Certificate) (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template.NotBefore, template.BasicConstraintsValid = time.Now().Add(-time.Hour), true
	template.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}
	// The parent must be the parsed certificate, which has the identifier that strict clients want to see repeated.
	authority = cmp.Or(authority, &tls.Certificate{Leaf: template, PrivateKey: key})
	signed, errSign := x509.CreateCertificate(rand.Reader, template, authority.Leaf, &key.PublicKey, authority.PrivateKey)
	leaf, errParse := x509.ParseCertificate(signed)
	return tls.Certificate{Certificate: append([][]byte{signed}, authority.Certificate...), PrivateKey: key, Leaf: leaf}, errors.Join(errSign, errParse)
}

func keep(path string, c tls.Certificate) error {
	var text []byte
	for _, signed := range c.Certificate {
		text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})...)
	}
	key, err := x509.MarshalPKCS8PrivateKey(c.PrivateKey)
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, append(text, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600)
}

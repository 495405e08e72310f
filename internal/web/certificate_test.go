package web

import (
	"crypto/tls"
	"crypto/x509"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/internal/config"
)

// at returns the certificate of a machine with one address.
func at(t *testing.T, dir, address string, hosts ...string) *Certificate {
	c := &Certificate{access: config.Access{TLS: config.AutoTLS, Hosts: hosts}, dataDir: dir, addresses: func() []net.IP { return []net.IP{net.ParseIP(address)} }}
	require.NoError(t, c.renew())
	return c
}

func trusts(t *testing.T, authority []byte, leaf *x509.Certificate, host string) error {
	parsed, err := x509.ParseCertificate(authority)
	require.NoError(t, err)
	roots := x509.NewCertPool()
	roots.AddCert(parsed)
	_, err = leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: host})
	return err
}

func TestATabletGoesOnTrustingWhenTheAddressChanges(t *testing.T) {
	dir := t.TempDir()
	first := at(t, dir, "192.168.1.5")
	trusted := first.Authority()
	assert.Equal(t, first.current.Leaf.Raw, at(t, dir, "192.168.1.5").current.Leaf.Raw)
	assert.NotEmpty(t, first.current.Leaf.AuthorityKeyId)

	first.addresses, first.checked = func() []net.IP { return []net.IP{net.IPv4(10, 0, 0, 7)} }, time.Time{}
	moved, err := first.Get(nil)
	require.NoError(t, err)
	assert.NoError(t, trusts(t, trusted, moved.Leaf, "10.0.0.7"), "while it runs")
	named := at(t, dir, "172.16.0.2", "faces.lan")
	for _, host := range []string{"172.16.0.2", "faces.lan", "localhost", "127.0.0.1"} {
		assert.NoError(t, trusts(t, trusted, named.current.Leaf, host))
	}
	for _, name := range []string{"tls.pem", "authority.pem"} {
		info, err := os.Stat(filepath.Join(dir, name))
		require.NoError(t, err)
		assert.EqualValues(t, 0o600, info.Mode())
	}
}

func TestAStolenAuthorityVouchesForNoPublicSite(t *testing.T) {
	dir := t.TempDir()
	trusted, path := at(t, dir, "192.168.1.5", "dev").Authority(), filepath.Join(dir, "authority.pem")
	stolen, err := tls.LoadX509KeyPair(path, path)
	require.NoError(t, err)
	for host, passes := range map[string]bool{"dev": true, "bank.dev": false, "bank.example": false, "203.0.113.7": false, "2001:db8::1": false} {
		forged, err := issue(leafFor([]string{host}), &stolen)
		require.NoError(t, err)
		assert.Equal(t, passes, trusts(t, trusted, forged.Leaf, host) == nil, host)
	}

	public := at(t, dir, "203.0.113.7", "faces.example")
	assert.NoError(t, trusts(t, public.Authority(), public.current.Leaf, "faces.example"))
	assert.NotEmpty(t, public.current.Leaf.AuthorityKeyId)
	assert.Equal(t, trusted, at(t, dir, "192.168.1.6").Authority(), "the one-off authority was not kept")
}

func TestTheUsersOwnCertificateIsServedAsItIs(t *testing.T) {
	dir := t.TempDir()
	made := at(t, dir, "192.168.1.5")
	own, err := OpenCertificate(config.Access{TLS: filepath.Join(dir, "tls.pem")}, t.TempDir())
	require.NoError(t, err)
	served, err := own.Get(nil)
	require.NoError(t, err)
	assert.Equal(t, made.current.Certificate, served.Certificate)
	assert.Nil(t, own.Authority())
	_, err = OpenCertificate(config.Access{TLS: "missing.pem"}, dir)
	assert.ErrorContains(t, err, "missing.pem")
}

package main

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTLSAndAHostNameMakeACertificateAndATokenThatLast(t *testing.T) {
	t.Setenv("FACELIVE_TOKEN", "")
	u := newUser(t)
	r := u.serve("--tls", "--host", "faces.example")
	require.Regexp(t, `^https://127\.0\.0\.1:`, r.address)
	certificate, err := os.ReadFile(filepath.Join(u.data, "tls.pem"))
	require.NoError(t, err)
	token, err := os.ReadFile(filepath.Join(u.data, "token"))
	require.NoError(t, err)
	secret := strings.TrimSpace(string(token))
	assert.NotContains(t, r.err.String(), secret, "this is no terminal, so it may be a log")

	trusted := x509.NewCertPool()
	require.True(t, trusted.AppendCertsFromPEM(certificate))
	client := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted, ServerName: "faces.example"}, DisableKeepAlives: true}
	status := func(token string) int {
		request, err := http.NewRequest(http.MethodGet, r.address+"api/people", nil)
		require.NoError(t, err)
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := client.RoundTrip(request)
		require.NoError(t, err)
		defer response.Body.Close()
		return response.StatusCode
	}
	assert.Equal(t, 401, status(""))
	assert.Equal(t, 200, status(secret))

	assert.Zero(t, r.stop())
	r = u.serve("--tls", filepath.Join(u.data, "tls.pem"), "--base-path", "/faces")
	assert.Equal(t, 401, status(""))
	assert.Equal(t, 200, status(secret))
}

package capture

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"syscall"
)

// ErrPassword is what a camera's error wraps when it refuses the user or the
// password. Wait before trying again, since cameras lock out those who keep trying.
var ErrPassword = errors.New("the camera refuses the user or the password")

// advice is an error that tells a newcomer what to do, and holds no part of an address.
type advice string

func (a advice) Error() string { return string(a) }

const (
	errScheme      advice = "the address must start with rtsp://, rtsps://, rtmp://, rtmps://, http:// or https://"
	errAddress     advice = "the address cannot be read; check its host and port, and percent-encode any / ? or # in a password"
	errNoHost      advice = "no such host is known; check the spelling, or use the camera's IP address"
	errRefused     advice = "the connection is refused; check the port, and that streaming is switched on in the camera's settings"
	errUnreachable advice = "the camera cannot be reached; check that it is switched on and on this network, and its IP address"
	errNoAnswer    advice = "the camera does not answer in time; check that it is switched on, its IP address and port, and any firewall"
	errNoFrames    advice = "the camera answers, but no video comes; check that the stream is switched on, and that no firewall blocks it"
	errStalled     advice = "no data arrives; check the camera's power and its cable or Wi-Fi"
	errClosed      advice = "the camera closed the connection; if this goes on, check the address, and close other programs that watch it"
	errProtocol    advice = "the port speaks another protocol; check the port, and the start of the address, such as rtsp:// or https://"
	errRedirect    advice = "the camera redirects to another kind of address, or in a circle; enter the stream's own address"
	errNoStream    advice = "the address gives no video stream that facelive can read; use the camera's RTSP address, with H.264 or H.265"
	errWebPage     advice = "the address gives a web page, not video; look up the stream's address in the camera's manual, which often starts with rtsp://"
	errPlaylist    advice = "the address gives a playlist, which facelive does not follow; use the camera's RTSP address"
	errRTMP        advice = "the RTMP server gives no stream; check the path, the stream key and the password, and that something is being sent to it"
)

// statusError explains an RTSP or HTTP status that is not a success.
func statusError(status int) error {
	const noSuchSession, noSuchTransport, noBandwidth = 454, 461, 453
	switch {
	case status == http.StatusUnauthorized:
		return fmt.Errorf("%w (401); check both, and whether the camera has a separate account for streams", ErrPassword)
	case status == http.StatusForbidden:
		return fmt.Errorf("%w (403); check both, and that this user may watch and is not locked out", ErrPassword)
	case status == noSuchTransport:
		return advice("the camera sends neither by TCP nor by UDP (461); switch on unicast in its settings")
	case status == http.StatusTooManyRequests, status == noBandwidth, status == http.StatusServiceUnavailable:
		return advice(fmt.Sprintf("the camera is busy or not ready (%d); close other programs that watch it, or restart it", status))
	case status >= 500:
		return advice(fmt.Sprintf("the camera has a fault of its own (%d); restart it, or if this is a restream, check the camera behind it", status))
	case status == http.StatusNotFound, status == http.StatusGone, status == noSuchSession:
		return advice(fmt.Sprintf("the camera has no stream at this path (%d); look up the path in its manual", status))
	}
	return advice(fmt.Sprintf("the camera does not accept the request (%d); check the path and the port against its manual", status))
}

// explain replaces a network error, whose text may quote the address.
func explain(err error) error {
	var (
		known   advice
		lookup  *net.DNSError
		network *net.OpError
	)
	switch {
	case errors.As(err, &known):
		return known
	case errors.Is(err, ErrPassword):
		return err
	case errors.As(err, &lookup):
		return errNoHost
	case errors.Is(err, syscall.ECONNREFUSED):
		return errRefused
	case errors.Is(err, syscall.ETIMEDOUT):
		return errNoAnswer
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE):
		return errClosed
	case errors.As(err, &network) && network.Op == "dial":
		return errUnreachable
	}
	return errProtocol
}

package capture

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// relay stands between libav and an RTSP camera, on loopback. libav knows every
// camera's codecs and habits, but has no SHA-256 digest, and takes the password
// wherever a redirect leads. So it is told neither the password nor any redirect.
type relay struct {
	to       address
	local    string // the address that libav opens, which no other program can guess
	listener net.Listener
	camera   net.Conn
	running  sync.WaitGroup

	mutex    sync.Mutex
	login    login
	sequence int
	asked    message // the latest request
	repeated bool    // with a password
	failure  error   // that the latest answer stands for
}

// redirect is the failure of a camera that names another address.
type redirect string

func (redirect) Error() string { return string(errRedirect) }

func (d *Demuxer) openRTSP(a address) error {
	for range mostRedirects {
		r, err := startRelay(d.ctx, a)
		if err != nil {
			return err
		}
		options := map[string]string{
			"protocol_whitelist": "tcp,rtp,udp", "format_whitelist": "rtsp", "allowed_media_types": "video",
			"rtsp_transport": "tcp+udp", "rtsp_flags": "prefer_tcp", "buffer_size": "2097152",
		}
		if a.secure() {
			options["rtsp_transport"] = "tcp"
		}
		if d.sound {
			options["allowed_media_types"] = "video+audio"
		}
		if d.in, err = openInput(d.ctx, r.local, options); err == nil {
			d.release = r.close
			return nil
		}
		r.close()
		var location redirect
		switch {
		case r.failure == nil:
			return errNoStream
		case !errors.As(r.failure, &location):
			return r.failure
		}
		if a, err = a.redirected(string(location)); err != nil {
			return err
		}
	}
	return errRedirect
}

func startRelay(ctx context.Context, to address) (*relay, error) {
	camera, err := to.dial(ctx)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		camera.Close()
		return nil, advice("no port can be opened on this computer's loopback, which RTSP needs; check its limit on open files")
	}
	r := &relay{to: to, camera: camera, listener: listener, local: "rtsp://" + listener.Addr().String() + "/" + rand.Text()}
	r.running.Go(r.run)
	return r, nil
}

func (r *relay) run() {
	defer r.camera.Close()
	libav, err := r.listener.Accept()
	r.listener.Close()
	if err != nil {
		return
	}
	defer libav.Close()
	requests := bufio.NewReader(libav)
	const first = "OPTIONS "
	_ = libav.SetReadDeadline(time.Now().Add(stallLimit))
	if head, _ := requests.Peek(len(first + r.local)); string(head) != first+r.local {
		return
	}
	_ = libav.SetReadDeadline(time.Time{})
	r.running.Go(func() {
		defer libav.Close()
		err := pass(libav, bufio.NewReaderSize(r.camera, 32<<10), r.answer)
		r.mutex.Lock()
		defer r.mutex.Unlock()
		if r.failure == nil && !errors.Is(err, net.ErrClosed) {
			r.failure = err
		}
	})
	_ = pass(r.camera, requests, r.request)

	// A camera that sends by UDP goes on until it is told, and libav says nothing when it is interrupted.
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if session := r.asked.values("Session"); len(session) > 0 && r.asked.word(0) != "TEARDOWN" {
		r.asked = message{lines: []string{"TEARDOWN " + r.asked.word(1) + " RTSP/1.0", "Session: " + session[0]}}
		_, _ = r.camera.Write(r.signed())
	}
}

// close is called once libav has hung up.
func (r *relay) close() {
	r.listener.Close()
	_ = r.camera.SetWriteDeadline(time.Now().Add(time.Second / 2))
	r.running.Wait()
}

// pass copies media as they are, and messages as edit returns them.
func pass(to io.Writer, from *bufio.Reader, edit func(message) ([]byte, error)) error {
	out := bufio.NewWriterSize(to, from.Size())
	for {
		// What is whole is sent before any wait, and otherwise in as few writes as can be.
		size := 4
		if head, _ := from.Peek(min(4, from.Buffered())); len(head) == 4 {
			size += int(binary.BigEndian.Uint16(head[2:]))
		}
		if from.Buffered() < size {
			if err := out.Flush(); err != nil {
				return err
			}
		}
		head, err := from.Peek(4)
		if err != nil {
			return err
		}
		if head[0] == '$' {
			err = copyMedia(out, from, 4+int(binary.BigEndian.Uint16(head[2:])))
		} else {
			err = copyMessage(out, from, edit)
		}
		if err != nil {
			return err
		}
	}
}

func copyMedia(to *bufio.Writer, from *bufio.Reader, size int) error {
	for size > 0 {
		part, err := from.Peek(min(size, from.Size()))
		if err == nil {
			_, err = to.Write(part)
		}
		if err != nil {
			return err
		}
		_, _ = from.Discard(len(part))
		size -= len(part)
	}
	return nil
}

func copyMessage(to *bufio.Writer, from *bufio.Reader, edit func(message) ([]byte, error)) error {
	m, err := readMessage(from)
	if err != nil || len(m.lines) == 0 {
		return err
	}
	edited, err := edit(m)
	if err != nil {
		return err
	}
	_, _ = to.Write(edited) // Flush has the error too
	return to.Flush()
}

func (r *relay) request(m message) ([]byte, error) {
	if strings.HasPrefix(m.word(0), "RTSP/") { // libav's answer to the camera's own request
		return m.bytes(), nil
	}
	target := r.to.scheme + "://" + r.to.hostPort() + r.to.path
	m.lines[0] = strings.NewReplacer(r.local+"/", strings.TrimSuffix(target, "/")+"/", r.local, target).Replace(m.lines[0])
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.asked, r.repeated = m, false
	return r.signed(), nil
}

// signed returns the latest request under a new number, and with the password if that has been asked for.
func (r *relay) signed() []byte {
	r.sequence++
	m := r.asked.with("CSeq", strconv.Itoa(r.sequence))
	method, target, _ := strings.Cut(strings.TrimSuffix(m.lines[0], " RTSP/1.0"), " ")
	if answer := r.login.answer(r.to, method, target); answer != "" {
		m = m.with("Authorization", answer)
	}
	return m.bytes()
}

func (r *relay) answer(m message) ([]byte, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	status, _ := strconv.Atoi(m.word(1))
	switch {
	case strings.HasPrefix(m.word(0), "HTTP/"):
		return nil, errProtocol
	case !strings.HasPrefix(m.word(0), "RTSP/"):
	case status == http.StatusUnauthorized && !r.repeated && r.to.user+r.to.password != "" && r.login.learn(m.values("WWW-Authenticate")):
		r.repeated = true
		_, err := r.camera.Write(r.signed())
		return nil, err
	case status/100 == 3:
		r.failure = errRedirect
		if location := m.values("Location"); len(location) > 0 {
			r.failure = redirect(location[0])
		}
		return nil, r.failure
	case status >= 400:
		r.failure = statusError(status)
	default:
		r.failure = nil
		// By UDP, libav's reports must go to the camera and not to the relay.
		if transport := m.values("Transport"); len(transport) > 0 && !strings.Contains(transport[0], "/TCP") {
			host, _, _ := net.SplitHostPort(r.camera.RemoteAddr().String())
			m = m.with("Transport", strings.TrimSuffix(transport[0], ";")+";source="+host)
		}
	}
	return m.bytes(), nil
}

// message is an RTSP request or answer. It is kept as text, so that whatever libav forgives a camera is forgiven here.
type message struct {
	lines []string
	body  []byte
}

func readMessage(from *bufio.Reader) (m message, err error) {
	const mostLines, mostBytes = 1000, 1 << 20
	for {
		line, err := from.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) || len(m.lines) > mostLines {
			return m, errProtocol
		}
		if err != nil {
			return m, err
		}
		text := strings.TrimRight(string(line), "\r\n")
		if text == "" {
			break
		}
		m.lines = append(m.lines, text)
	}
	if length := m.values("Content-Length"); len(length) > 0 {
		size, _ := strconv.Atoi(length[0])
		if size < 0 || size > mostBytes {
			return m, errProtocol
		}
		m.body = make([]byte, size)
		_, err = io.ReadFull(from, m.body)
	}
	return m, err
}

// word returns one of the first line's.
func (m message) word(i int) string {
	if words := strings.Fields(m.lines[0]); i < len(words) {
		return words[i]
	}
	return ""
}

func (m message) values(header string) (values []string) {
	for _, line := range m.lines {
		if name, value, _ := strings.Cut(line, ":"); strings.EqualFold(name, header) {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

// with returns a copy in which a header is set.
func (m message) with(header, value string) message {
	m.lines = slices.Clone(m.lines)
	for i, line := range m.lines {
		if name, _, _ := strings.Cut(line, ":"); strings.EqualFold(name, header) {
			m.lines[i] = header + ": " + value
			return m
		}
	}
	m.lines = append(m.lines, header+": "+value)
	return m
}

func (m message) bytes() []byte {
	return append([]byte(strings.Join(m.lines, "\r\n")+"\r\n\r\n"), m.body...)
}

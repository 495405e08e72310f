package config

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// hidden stands for a value that may be a password.
const hidden = "***"

var (
	// Some cameras take a password in the query, and some in the path, written the same way.
	// A part with no name may be a token, or the rest of a password that has an ampersand in it.
	parameter = regexp.MustCompile(`([?&;/][^?&;/#=]*=)([^&]*)|([?&])([^&@]*)`)
	plainWord = regexp.MustCompile(`^[\w.-]*$`)
	// A password's parameter has too many names to list, so these are the ones that are shown.
	harmless = strings.Fields("action app audio camera channel chn cmd codec fps port profile proto resolution src stream streamtype subtype tcp transportmode udp unicast video videocodec")
	userPart = regexp.MustCompile(`^([^/]*//)[^/?#]*@`)
)

// cutParameter splits a match of parameter. The key keeps the signs around it.
func cutParameter(pair string) (key, value string) {
	parts := parameter.FindStringSubmatch(pair)
	return parts[1] + parts[3], parts[2] + parts[4]
}

// Masked returns an address with whatever may be a password hidden.
func Masked(address string) string {
	return parameter.ReplaceAllStringFunc(userPart.ReplaceAllString(address, "${1}"+hidden+"@"), func(pair string) string {
		key, value := cutParameter(pair)
		name := cmp.Or(strings.TrimSuffix(key[1:], "="), value)
		if value == "" || slices.Contains(harmless, strings.ToLower(name)) && plainWord.MatchString(value) {
			return pair
		}
		return key + hidden
	})
}

// ErrTypeAgain keeps a stored password from being sent to a host that it was not given for.
var ErrTypeAgain = errors.New("the address has another host now, so type its password again")

// Unmasked returns an address that a user has edited, with what [Masked] hid taken from the stored one.
func Unmasked(edited, stored string) (string, error) {
	if !strings.Contains(edited, hidden) {
		return edited, nil
	}
	if !SameHost(edited, stored) {
		return "", ErrTypeAgain
	}
	if strings.HasSuffix(userPart.FindString(edited), "//"+hidden+"@") && userPart.MatchString(stored) {
		edited = userPart.FindString(stored) + userPart.ReplaceAllString(edited, "")
	}
	values := map[string][]string{}
	for _, pair := range parameter.FindAllString(stored, -1) {
		key, value := cutParameter(pair)
		values[key[1:]] = append(values[key[1:]], value)
	}
	whole := parameter.ReplaceAllStringFunc(edited, func(pair string) string {
		key, value := cutParameter(pair)
		if known := values[key[1:]]; len(known) > 0 {
			values[key[1:]] = known[1:]
			if value == hidden {
				value = known[0]
			}
		}
		return key + value
	})
	if strings.Count(whole, hidden) > strings.Count(stored, hidden) {
		return "", errors.New("*** stands for a hidden part of the address; leave it as it is, or type that part again")
	}
	return whole, nil
}

// SameHost reports whether two addresses have one scheme, host and port.
func SameHost(a, b string) bool {
	x, errX := url.Parse(userPart.ReplaceAllString(a, "$1"))
	y, errY := url.Parse(userPart.ReplaceAllString(b, "$1"))
	return errX == nil && errY == nil && x.Scheme == y.Scheme && strings.EqualFold(x.Host, y.Host)
}

// Address returns a network camera's source with its user and password in it.
func (c Camera) Address() string {
	scheme, rest, _ := strings.Cut(userPart.ReplaceAllString(c.Source, "$1"), "://")
	if c.Username == "" && c.Password == "" {
		return c.Source
	}
	return scheme + "://" + url.UserPassword(c.Username, c.Password).String() + "@" + rest
}

// SubstreamAddress is like [Camera.Address]. The substream has the camera's user and password only on the same host.
func (c Camera) SubstreamAddress() string {
	login := userPart.FindString(c.Address())
	if login == "" || userPart.MatchString(c.Substream) || !SameHost(c.Source, c.Substream) {
		return c.Substream
	}
	_, rest, _ := strings.Cut(c.Substream, "://")
	return login + rest
}

// TakeCredentials moves a user and a password that were pasted with the address to their own fields.
func (c *Camera) TakeCredentials() error {
	if c.Kind() != Network {
		c.Username, c.Password = "", ""
		return nil
	}
	u, err := url.Parse(c.Source)
	// A password with a slash or a # in it would pass for part of the path, which is shown.
	if strings.Contains(Masked(userPart.ReplaceAllString(c.Source, "$1")), "@") || err != nil && strings.Contains(c.Source, "@") {
		return Mistake{"source", "the address cannot be read with that password in it; give the user and the password in their own fields"}
	}
	if err != nil || u.Hostname() == "" {
		return Mistake{"source", "the address should be like rtsp://192.0.2.10/stream, with no spaces"}
	}
	if u.User != nil {
		c.Source, c.Username = userPart.ReplaceAllString(c.Source, "$1"), u.User.Username()
		if password, given := u.User.Password(); given {
			c.Password = password
		}
	}
	return nil
}

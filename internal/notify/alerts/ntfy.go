package alerts

import (
	"context"
	"encoding/base64"
	"net/http"

	"facelive/internal/config"
)

// noAttachments is ntfy's code for a server that has not been set up to keep them.
const noAttachments = 40014

// sendNtfy follows https://docs.ntfy.sh/publish/. The picture is the body, so the text goes in headers.
func sendNtfy(ctx context.Context, d config.Destination, m message) error {
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	// RFC 2047, even for ASCII, or a name that looks encoded would be decoded.
	word := func(text string) []string { return []string{"=?UTF-8?B?" + encode(text) + "?="} }
	header := http.Header{"X-Title": word(cut(m.Title, 250)), "X-Message": word(m.Text)}
	if m.Link != "" {
		header["X-Click"] = word(m.Link)
	}
	if m.Picture != nil {
		header.Set("X-Filename", pictureName)
	}
	if d.Token != "" {
		header.Set("Authorization", "Bearer "+d.Token)
	} else if d.Username != "" {
		header.Set("Authorization", "Basic "+encode(d.Username+":"+d.Password))
	}
	a, err := post(ctx, d.Server+"/"+d.Topic, header, m.Picture)
	if m.Picture != nil && (a.Code == noAttachments || a.status == http.StatusRequestEntityTooLarge) {
		m.Picture, m.Text = nil, m.Text+" This ntfy server did not take the picture."
		return sendNtfy(ctx, d, m)
	}
	return err
}

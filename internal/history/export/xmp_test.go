package export

import (
	"slices"
	"strings"
	"testing"

	"github.com/beevik/etree"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// edited is as a photo editor leaves a sidecar, with prefixes of its own choosing.
const edited = "<?xpacket begin=\"\ufeff\" id=\"W5M0MpCehiHzreSzNTczkc9d\"?>" + `
<x:xmpmeta xmlns:x="adobe:ns:meta/"><r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
 <r:Description r:about="" xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:Rating="4" xmp:Label="a&#xA;b"/><!-- kept -->
 <r:Description r:about="" xmlns:core="http://purl.org/dc/elements/1.1/">
  <core:subject><r:Bag><r:li>beach</r:li><r:li>Bo</r:li></r:Bag></core:subject>
 </r:Description>
</r:RDF></x:xmpmeta>
<?xpacket end="w"?>`

func withNames(t *testing.T, sidecar string, names ...string) string {
	text, err := XMP([]byte(sidecar), names, func(name string) bool { return slices.Contains(names, name) })
	require.NoError(t, err)
	return string(text)
}

func listed(t *testing.T, sidecar, property string) (items []string) {
	document := etree.NewDocument()
	require.NoError(t, document.ReadFromString(sidecar))
	for _, item := range document.FindElements("//" + property + "/*/li") {
		items = append(items, item.Text())
	}
	return items
}

func TestANewSidecarHasEveryKindOfKeyword(t *testing.T) {
	const name = "<Zoë> & AC/DC|x"
	sidecar := withNames(t, "", name)
	for property, want := range map[string]string{"PersonInImage": name, "subject": name, "hierarchicalSubject": "People|<Zoë> & AC/DC-x", "TagsList": "People/<Zoë> & AC-DC|x"} {
		assert.Equal(t, []string{want}, listed(t, sidecar, property))
	}
	assert.Empty(t, withNames(t, sidecar, name), "nothing changes")
	assert.Empty(t, withNames(t, ""), "nobody needs no sidecar")
	assert.NotContains(t, withNames(t, sidecar), "Zoë")
}

func TestASidecarKeepsWhatItHolds(t *testing.T) {
	sidecar := withNames(t, edited, "Ada", "Bo")
	for line := range strings.Lines(edited) {
		if !strings.Contains(line, "subject") {
			assert.Contains(t, sidecar, strings.Split(line, "/><!--")[0])
		}
	}
	assert.Contains(t, sidecar, "<!-- kept -->")
	assert.Equal(t, []string{"beach", "Bo", "Ada"}, listed(t, sidecar, "subject"))
	assert.Empty(t, listed(t, sidecar, "TagsList"), "it would hide the beach")

	corrected := withNames(t, sidecar, "Cy")
	assert.Equal(t, []string{"beach", "Bo", "Cy"}, listed(t, corrected, "subject"), "Bo was the user's own keyword")
	assert.Equal(t, []string{"Cy"}, listed(t, corrected, "PersonInImage"))

	for _, broken := range []string{"notes", "<html/>", edited[:300], "\xff\xfe<\x00x\x00"} {
		_, err := XMP([]byte(broken), []string{"Ada"}, func(string) bool { return true })
		assert.ErrorContains(t, err, "left as it is", broken)
	}
}

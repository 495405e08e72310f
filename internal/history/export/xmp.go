package export

import (
	"errors"
	"slices"
	"strings"

	"github.com/beevik/etree"
)

const (
	rdf        = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
	newSidecar = `<?xml version="1.0" encoding="UTF-8"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="` + rdf + `"/></x:xmpmeta>
`
)

// property is a list in XMP, each item of which is a prefix and a name.
type property struct{ namespace, alias, name, kind, prefix string }

var (
	peopleShown = property{"http://iptc.org/std/Iptc4xmpExt/2008-02-29/", "Iptc4xmpExt", "PersonInImage", "Bag", ""}
	keywords    = property{"http://purl.org/dc/elements/1.1/", "dc", "subject", "Bag", ""}
	lightroom   = property{"http://ns.adobe.com/lightroom/1.0/", "lr", "hierarchicalSubject", "Bag", "People|"}
	digiKam     = property{"http://www.digikam.org/ns/1.0/", "digiKam", "TagsList", "Seq", "People/"}
	// added notes each item that facelive put in, so that it can take a wrong name back and leave the user's own.
	added = property{"urn:facelive:xmp/1/", "facelive", "Added", "Bag", ""}
)

// XMP returns a sidecar with some names added. Of those that it added before, it takes out any that no longer
// holds. Everything else stays. It returns nil if nothing changes. The sidecar may be empty.
func XMP(sidecar []byte, names []string, holds func(name string) bool) ([]byte, error) {
	if len(sidecar) == 0 {
		sidecar = []byte(newSidecar)
	}
	document := etree.NewDocument()
	document.ReadSettings.PreserveCData = true
	document.WriteSettings.CanonicalAttrVal, document.WriteSettings.CanonicalText = true, true // line breaks in values stay
	err := document.ReadFromBytes(sidecar)
	root := document.FindElement("//RDF[namespace-uri()='" + rdf + "']")
	if err != nil || root == nil {
		return nil, errors.New("it is not XMP in UTF-8, so it was left as it is")
	}
	p := packet{root: root}
	// A library reads only the first kind of keyword that it finds, so a new kind would hide those that are there.
	hasKeywords := p.list(keywords) != nil || p.list(lightroom) != nil || p.list(digiKam) != nil
	for _, list := range []property{peopleShown, keywords, lightroom, digiKam} {
		if list.prefix == "" || !hasKeywords || p.list(list) != nil {
			p.update(list, names, holds)
		}
	}
	if !p.changed {
		return nil, nil
	}
	return document.WriteToBytes()
}

type packet struct {
	root    *etree.Element
	changed bool
}

func (p *packet) update(list property, names []string, holds func(string) bool) {
	note, item := list.name+": ", func(name string) string {
		if list.prefix == "" {
			return name
		}
		return list.prefix + strings.ReplaceAll(name, list.prefix[len(list.prefix)-1:], "-") // it would start a level
	}
	for _, entry := range p.items(added) {
		if name, ours := strings.CutPrefix(entry.Text(), note); ours && !holds(name) {
			p.remove(list, item(name))
			p.remove(added, note+name)
		}
	}
	for _, name := range names {
		if p.add(list, item(name)) {
			p.add(added, note+name)
		}
	}
}

// list returns the element that holds a property's items, or nil.
func (p *packet) list(of property) *etree.Element {
	return p.root.FindElement("./Description/" + of.name + "[namespace-uri()='" + of.namespace + "']/*")
}

func (p *packet) items(of property) []*etree.Element {
	if list := p.list(of); list != nil {
		return list.ChildElements()
	}
	return nil
}

func (p *packet) remove(from property, text string) {
	for _, item := range p.items(from) {
		if item.Text() == text {
			item.Parent().RemoveChild(item)
			p.changed = true
		}
	}
}

func (p *packet) add(to property, text string) (isNew bool) {
	if slices.ContainsFunc(p.items(to), func(item *etree.Element) bool { return item.Text() == text }) {
		return false
	}
	list := p.list(to)
	if list == nil {
		list = p.newList(to)
	}
	list.CreateElement(list.Space + ":li").SetText(text)
	p.changed = true
	return true
}

// newList puts a property in the first description, which is all that some programs read.
func (p *packet) newList(of property) *etree.Element {
	alias := p.root.Space
	description := p.root.SelectElement("Description")
	if description == nil {
		description = p.root.CreateElement(alias + ":Description")
		description.CreateAttr(alias+":about", "")
	}
	holder := description.CreateElement(of.alias + ":" + of.name)
	holder.CreateAttr("xmlns:"+of.alias, of.namespace)
	description.CreateText("\n")
	return holder.CreateElement(alias + ":" + of.kind)
}

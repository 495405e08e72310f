package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"facelive/detect"
	"facelive/face"
)

// Area is the corners of a polygon, each as x and y in fractions of the picture.
type Area [][2]float64

// Areas are written as one area or a list of them, and each as a rectangle or as its corners.
type Areas []Area

const mostAreas, mostCorners = 256, 64

var errArea = fmt.Errorf("an area is [left, top, width, height], or 3 to %d corners as [[x, y], ...], in fractions from 0 to 1, and lies inside the picture", mostCorners)

// UnmarshalYAML implements [yaml.Unmarshaler]. An area that is wrong is left empty, for the check to find.
func (a *Areas) UnmarshalYAML(n *yaml.Node) error {
	var written any
	err := n.Decode(&written)
	*a = areasOf(written)
	return err
}

// UnmarshalJSON is like UnmarshalYAML.
func (a *Areas) UnmarshalJSON(data []byte) error {
	var written any
	err := json.Unmarshal(data, &written)
	*a = areasOf(written)
	return err
}

func areasOf(written any) (areas Areas) {
	list, isList := written.([]any)
	if one := areaOf(written); one != nil || !isList && written != nil {
		return Areas{one}
	}
	for _, item := range list {
		areas = append(areas, areaOf(item))
	}
	return areas
}

func areaOf(written any) (area Area) {
	if r := numbers(written); len(r) == 4 && r[2] > 0 && r[3] > 0 {
		return Area{{r[0], r[1]}, {r[0] + r[2], r[1]}, {r[0] + r[2], r[1] + r[3]}, {r[0], r[1] + r[3]}}
	}
	corners, _ := written.([]any)
	for _, corner := range corners {
		p := numbers(corner)
		if len(p) != 2 {
			return nil
		}
		area = append(area, [2]float64(p))
	}
	return area
}

// numbers returns nil for anything but a list of them.
func numbers(written any) (values []float64) {
	list, _ := written.([]any)
	for _, item := range list {
		switch value := item.(type) {
		case float64:
			values = append(values, value)
		case int:
			values = append(values, float64(value))
		default:
			return nil
		}
	}
	return values
}

func (a Areas) check(key string) error {
	if len(a) > mostAreas {
		return Mistake{key, fmt.Sprintf("there are %d areas, and the limit is %d", len(a), mostAreas)}
	}
	if i := slices.IndexFunc(a, func(area Area) bool { return area.check() != nil }); i >= 0 {
		return Mistake{fmt.Sprint(key, ".", i), a[i].check().Error()}
	}
	return nil
}

func (a Area) check() error {
	const rounding = 1.001
	outside := func(p [2]float64) bool { return !(p[0] >= 0 && p[1] >= 0 && p[0] <= rounding && p[1] <= rounding) }
	if len(a) < 3 || len(a) > mostCorners || slices.ContainsFunc(a, outside) {
		return errArea
	}
	for i := range a[2:] {
		if (a[i+1][0]-a[0][0])*(a[i+2][1]-a[0][1]) != (a[i+1][1]-a[0][1])*(a[i+2][0]-a[0][0]) {
			return nil
		}
	}
	return errors.New("an area's corners must not all lie on one line")
}

func (a Areas) polygons() (polygons []detect.Polygon) {
	for _, area := range a {
		var polygon detect.Polygon
		for _, p := range area {
			polygon = append(polygon, face.Point{X: p[0], Y: p[1]})
		}
		polygons = append(polygons, polygon)
	}
	return polygons
}

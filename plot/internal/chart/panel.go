package chart

import "math"

// A Panel is a pair of axes with marks.
type Panel struct {
	Title string
	Note  string // a remark beside the title
	X, Y  Axis
	Marks []Mark
	Scale *Axis // the values of the levels of [Ramp], for a bar beside the panel

	Stretch float64 // the height of its row of frames, against the other rows'; 0 means 1

	Bare  bool // it has no axes
	Equal bool // a unit is as long across as it is up
	Rules bool // faint lines run across from the ticks
}

// margins are the room around a panel's frame.
type margins struct{ left, top, right, bottom float64 }

// A fitting is a panel with the ticks and margins that suit its room.
type fitting struct {
	Panel
	margins
	across, up, scale []Tick
	slanted           bool // the labels across are
}

const (
	tickLength = 3.0
	lineHeight = 13.0
	scaleWidth = 7.0
	slant      = 40.0 // degrees
)

// NameRoom is the widest that a tick's label is shown.
const NameRoom = 96.0

func (p *page) fit(panel Panel, width, height float64) fitting {
	f := fitting{Panel: panel, margins: margins{3, 6, 3, 3}}
	f.X, f.Y = f.X.settled(), f.Y.settled()
	if f.Title != "" || f.Note != "" {
		f.top += lineHeight + 1
	}
	if f.Scale != nil {
		f.scale = f.Scale.Ticks(6)
		f.right += 2*scaleWidth + tickLength + p.widest(f.scale) + lineHeight + 3
	}
	if f.Bare {
		return f
	}
	if !f.Y.Unmarked {
		f.up = f.Y.Ticks(max(4, int(height/25)))
		f.left += min(p.widest(f.up), NameRoom) + tickLength + 2
	}
	if f.Y.Label != "" {
		f.left += lineHeight + 1
	}
	if !f.X.Unmarked {
		length := width - f.left - f.right
		f.across = p.ticksAcross(f.X, length)
		widest := min(p.widest(f.across), NameRoom)
		f.bottom += lineHeight + 1
		if f.slanted = f.X.Names != nil && (widest+4)*float64(len(f.across)) > length; f.slanted {
			reach := Polar(Point{}, widest, slant)
			f.bottom, f.left = f.bottom+reach.Y-2, max(f.left, reach.X)
		} else if f.X.Names == nil && len(f.across) > 0 {
			// The labels at the ends may overhang.
			f.left = max(f.left, 3+widest/2-f.X.Share(f.across[0].At)*length*0.8)
			f.right = max(f.right, 3+widest/2-(1-f.X.Share(f.across[len(f.across)-1].At))*length*0.8)
		}
	}
	if f.X.Label != "" {
		f.bottom += lineHeight
	}
	return f
}

func (f fitting) draw(p *page, b box) {
	if f.Equal {
		across, up := math.Abs(f.X.Max-f.X.Min), math.Abs(f.Y.Max-f.Y.Min)
		unit := min(b.width/across, b.height/up)
		b = box{b.left + (b.width-unit*across)/2, b.top + (b.height-unit*up)/2, unit * across, unit * up}
	}
	frame := frame{p, b, f.X, f.Y}
	if f.Rules {
		for _, t := range f.up {
			Line(Pen{Colour: Pale, Width: 0.5}, Point{f.X.Min, t.At}, Point{f.X.Max, t.At}).draw(frame)
		}
	}
	for _, m := range f.Marks {
		m.draw(frame)
	}
	heading := b.top - 10
	p.write(Point{b.right(), heading}, f.Note, b.width*0.7, Lettering{Size: Small, Colour: Grey, Anchor: End})
	p.write(Point{b.left, heading}, f.Title, b.width-min(p.width(f.Note, Small)*1.1, b.width*0.7), Lettering{Size: large, Colour: Ink})
	if f.Scale != nil {
		f.drawScale(p, box{b.right() + scaleWidth, b.top, scaleWidth, b.height})
	}
	if !f.Bare {
		f.drawAxes(frame)
	}
}

func (f fitting) drawAxes(fr frame) {
	lines := [][]Point{{{fr.left, fr.top}, {fr.left, fr.bottom()}, {fr.right(), fr.bottom()}}}
	if f.Scale != nil {
		lines[0] = append(lines[0], Point{fr.right(), fr.top}, Point{fr.left, fr.top})
	}
	for _, t := range f.across {
		x := fr.place(Point{X: t.At}, 0).X
		lines = append(lines, []Point{{x, fr.bottom()}, {x, fr.bottom() + tickLength}})
		if f.slanted {
			fr.write(Point{x + 1, fr.bottom() + 7}, t.Label, NameRoom, Lettering{Small, Ink, End, slant})
		} else {
			fr.write(Point{x, fr.bottom() + 9}, t.Label, NameRoom, Lettering{Small, Ink, Middle, 0})
		}
	}
	for _, t := range f.up {
		y := fr.place(Point{Y: t.At}, 0).Y
		lines = append(lines, []Point{{fr.left, y}, {fr.left - tickLength, y}})
		fr.write(Point{fr.left - tickLength - 2, y}, t.Label, NameRoom, Lettering{Small, Ink, End, 0})
	}
	fr.stroke(lines, Pen{Colour: Grey, Width: 0.6})
	fr.write(Point{fr.left + fr.box.width/2, fr.bottom() + f.bottom - 8}, f.X.Label, fr.box.width, Lettering{Normal, Ink, Middle, 0})
	fr.write(Point{fr.left - f.left + 8, fr.top + fr.height/2}, f.Y.Label, fr.height+lineHeight, Lettering{Normal, Ink, Middle, 90})
}

func (f fitting) drawScale(p *page, b box) {
	levels := make([]float64, 64)
	for i := range levels {
		levels[i] = 1 - (float64(i)+0.5)/float64(len(levels))
	}
	p.picture(b, Field{1, levels}.image())
	lines := [][]Point{append(b.corners(), Point{b.left, b.top})}
	for _, t := range f.scale {
		y := b.bottom() - f.Scale.settled().Share(t.At)*b.height
		lines = append(lines, []Point{{b.right(), y}, {b.right() + tickLength, y}})
		p.write(Point{b.right() + tickLength + 2, y}, t.Label, NameRoom, Lettering{Size: Small, Colour: Ink})
	}
	p.stroke(lines, Pen{Colour: Grey, Width: 0.5})
	p.write(Point{b.right() + tickLength + p.widest(f.scale) + 11, b.top + b.height/2}, f.Scale.Label, b.height, Lettering{Normal, Ink, Middle, 90})
}

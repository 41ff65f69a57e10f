//! Writes a drawing as SVG. The studio shows this very text, and marks the living agent on it.

use html_escape::encode_text;

use crate::diagram::{Item, ItemKind};
use crate::geometry::{Point, Rect};
use crate::lettering::{self, LINE_HEIGHT, Style};

const STYLE: &str = include_str!("drawing.css");
const BEND_RADIUS: i32 = 8;

pub fn write(items: &[Item], bounds: Rect, file: &str) -> String {
    let Rect { x, y, width, height } = bounds;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"d-sheet\" viewBox=\"{x} {y} {width} {height}\" \
         width=\"{width}\" height=\"{height}\">\n<title>{}</title>\n<style>\n{STYLE}</style>\n{}\n",
        plain(file),
        rectangle("d-paper", bounds, 0),
    );
    // Arrows lie over the states that they pass through.
    let (transitions, boxes): (Vec<_>, _) =
        (1..items.len()).partition(|&it| items[it].kind == ItemKind::Transition);
    for index in boxes.into_iter().chain(transitions) {
        let item = &items[index];
        let shapes = match item.kind {
            ItemKind::Transition => transition(item),
            kind if kind.is_state() => state(item),
            _ => node(item),
        };
        let holds = if item.header > 0 && item.header < item.rect.height { " d-compound" } else { "" };
        let region = if items[item.parent].kind == ItemKind::Parallel && item.kind.is_state() {
            " d-region"
        } else {
            ""
        };
        let kind = format!("{:?}", item.kind).to_lowercase();
        svg += &format!("<g class=\"d-item d-{kind}{holds}{region}\" data-item=\"{index}\">{shapes}</g>\n");
    }
    svg + "</svg>\n"
}

/// XML cannot hold a control character, even escaped.
fn plain(text: &str) -> String {
    encode_text(text)
        .replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ")
}

fn rectangle(class: &str, Rect { x, y, width, height }: Rect, radius: i32) -> String {
    format!(
        "<rect class=\"{class}\" x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"{radius}\"/>"
    )
}

fn text(class: &str, [x, y]: Point, text: &str) -> String {
    format!("<text class=\"{class}\" x=\"{x}\" y=\"{y}\">{}</text>", plain(text))
}

/// From the first baseline.
fn lines(item: &Item, [x, y]: Point) -> String {
    let lines = item.lines.iter().zip(0..).map(|(line, number)| {
        let class = match line.style {
            Style::Event => "d-line d-event",
            Style::Guard => "d-line d-guard",
            Style::Action => "d-line",
            Style::Quiet => "d-line d-quiet",
        };
        let indent = (line.text.len() - line.text.trim_start().len()) as i32;
        text(class, [x + 6 * indent, y + number * LINE_HEIGHT], line.text.trim_start())
    });
    lines.collect()
}

/// The dot and arrow of an initial state, in 18 pixels from `x`.
fn initial_mark([x, y]: Point) -> String {
    format!(
        "<path class=\"d-mark\" d=\"M{x} {y}a3 3 0 1 0 6 0a3 3 0 1 0 -6 0m5 -.6h4v-3l5 3.6l-5 3.6v-3h-4z\"/>"
    )
}

fn state(item: &Item) -> String {
    let (rect, is_bare) = (item.rect, item.rect.height == 40 && item.lines.is_empty());
    let is_history = matches!(item.kind, ItemKind::History | ItemKind::DeepHistory);
    let mut svg = rectangle("d-box", rect, if is_history { 20 } else { 8 });
    if item.header < rect.height {
        svg += &format!("<path class=\"d-rule\" d=\"M{} {}h{}\"/>", rect.x, rect.y + item.header, rect.width);
    }
    let [mut x, y] = [rect.x + 10, rect.y + if is_bare { 25 } else { 20 }];
    if item.is_initial {
        svg += &initial_mark([x, y - 5]);
        x += 18;
    }
    let sign = match item.kind {
        ItemKind::Parallel => "∥",
        ItemKind::Final => "◉",
        ItemKind::History => "H",
        ItemKind::DeepHistory => "H*",
        _ => "",
    };
    if !sign.is_empty() {
        svg += &text("d-sign", [x, y], sign);
        x += 19;
    }
    if item.kind == ItemKind::Final {
        svg += &rectangle("d-rule", rect.grown(-3), 5);
    }
    svg + &text("d-title", [x, y], &lettering::title(item.title())) + &lines(item, [rect.x + 10, y + 17])
}

fn transition(item: &Item) -> String {
    let (rect, mut svg) = (item.rect, String::new());
    for (number, path) in item.paths.iter().enumerate() {
        svg += &wire(path);
        if let (true, &[.., [from_x, from_y], [x, y]]) = (number > 0, &path[..]) {
            let [across, down] = [(x - from_x).signum(), (y - from_y).signum()];
            let (back, side) = ([-9 * across - 4 * down, -9 * down - 4 * across], [8 * down, 8 * across]);
            svg += &format!(
                "<path class=\"d-head\" d=\"M{x} {y}l{} {}l{} {}z\"/>",
                back[0], back[1], side[0], side[1]
            );
        }
    }
    svg += &rectangle("d-box", rect, 10);
    let badge = if item.badge.is_empty() { 0 } else { 9 + 7 * item.badge.len() as i32 };
    let x = rect.x + (rect.width - lettering::width(&item.lines) - badge) / 2;
    let y = rect.y + (rect.height - item.lines.len() as i32 * LINE_HEIGHT) / 2 + 11;
    if badge > 0 {
        svg += &text("d-line d-turn", [x, y], &item.badge);
    }
    svg + &lines(item, [x + badge, y])
}

fn node(item: &Item) -> String {
    let (rect, mut svg) = (item.rect, item.paths.iter().map(|path| wire(path)).collect::<String>());
    svg += &rectangle("d-box", rect, if item.kind == ItemKind::Condition { 18 } else { 6 });
    let [x, y] = [rect.x + 10, rect.y + if item.lines.is_empty() { 25 } else { 20 }];
    if item.is_initial {
        svg += &initial_mark([x, y - 5]);
    } else {
        svg += &text("d-sign", [x, y], &item.badge);
    }
    svg.extend(item.turn.map(|turn| text("d-line d-turn", [rect.x - 14, rect.y + 14], &turn.to_string())));
    svg + &text("d-title", [x + 18, y], &lettering::title(item.title())) + &lines(item, [x, y + 16])
}

/// With its bends rounded.
fn wire(corners: &[Point]) -> String {
    let (Some([x, y]), Some([end_x, end_y])) = (corners.first(), corners.last()) else {
        return String::new();
    };
    let bends = corners.windows(3).map(|three| {
        let [x, y] = three[1];
        let lengths =
            [three[0], three[2]].map(|[other_x, other_y]| (other_x - x).abs() + (other_y - y).abs());
        let radius = BEND_RADIUS.min(lengths[0].min(lengths[1]) / 2);
        let [from, to] = [three[0], three[2]]
            .map(|it| [x + (it[0] - x).signum() * radius, y + (it[1] - y).signum() * radius]);
        format!("L{} {}Q{x} {y} {} {}", from[0], from[1], to[0], to[1])
    });
    format!("<path class=\"d-wire\" d=\"M{x} {y}{}L{end_x} {end_y}\"/>", bends.collect::<String>())
}

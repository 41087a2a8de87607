//! A line chart as inline SVG. The page's style sheet gives it its colours.

const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 300.0;
/// Left, right, top and bottom, for the axes' labels.
const MARGINS: [f64; 4] = [48.0, 16.0, 12.0, 44.0];

/// All text is the harness's own, and is not escaped.
pub(super) struct Chart {
    pub(super) title: &'static str,
    pub(super) caption: &'static str,
    pub(super) x_label: &'static str,
    pub(super) lines: Vec<(&'static str, Vec<(f64, f64)>)>,
}

/// Round numbers from zero to at least `top`.
fn ticks(top: f64) -> Vec<f64> {
    let decade = 10f64.powf((top.max(1e-3) / 7.0).log10().floor());
    let step = [1.0, 2.0, 5.0].map(|n| n * decade).into_iter().find(|step| top / step <= 7.0);
    let step = step.unwrap_or(10.0 * decade);
    (0..=(top / step).ceil().max(1.0) as u32)
        .map(|n| (f64::from(n) * step * 1e6).round() / 1e6)
        .collect()
}

impl Chart {
    pub(super) fn html(&self) -> String {
        let points = || self.lines.iter().flat_map(|(_, points)| points);
        let across = ticks(points().map(|point| point.0).fold(0.0, f64::max));
        let up = ticks(points().map(|point| point.1).fold(0.0, f64::max));
        let [left, right, top, bottom] = MARGINS;
        let (right, bottom) = (WIDTH - right, HEIGHT - bottom);
        let x = |value: f64| left + (right - left) * value / across[across.len() - 1];
        let y = |value: f64| bottom - (bottom - top) * value / up[up.len() - 1];

        let mut svg = format!(
            "<text x='{}' y='{}'>{}</text>",
            (left + right) / 2.0,
            HEIGHT - 6.0,
            self.x_label
        );
        for &tick in &up {
            let y = y(tick);
            svg += &format!("<path class='grid' d='M{left} {y:.1}H{right}'/>");
            svg += &format!("<text class='up' x='{}' y='{:.1}'>{tick}</text>", left - 8.0, y + 4.0);
        }
        for &tick in &across {
            svg += &format!("<text x='{:.1}' y='{}'>{tick}</text>", x(tick), bottom + 18.0);
        }
        let mut legend = String::new();
        for (index, (name, points)) in self.lines.iter().enumerate() {
            let path: String =
                points.iter().map(|&(a, b)| format!("{:.1},{:.1} ", x(a), y(b))).collect();
            svg += &format!("<g class='line{index}'><polyline points='{path}'/>");
            for &(a, b) in points {
                let (cx, cy) = (x(a), y(b));
                svg += &format!(
                    "<circle cx='{cx:.1}' cy='{cy:.1}' r='4'><title>{name}: {b:.2} at {a}</title></circle>"
                );
            }
            svg += "</g>";
            legend += &format!("<span class='line{index}'>{name}</span>");
        }
        let Self { title, caption, .. } = self;
        format!(
            "<figure><h2>{title}</h2><div class='legend'>{legend}</div>\
             <svg viewBox='0 0 {WIDTH} {HEIGHT}' role='img' aria-label='{title}'>{svg}</svg>\
             <figcaption>{caption}</figcaption></figure>"
        )
    }
}

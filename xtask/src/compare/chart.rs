//! The chart of the performance page, as SVG.

use super::page::times;

/// How many times faster than the C++ library we did one piece of work.
pub(super) struct Bar {
    pub(super) work: &'static str,
    pub(super) level: String,
    pub(super) speed: f64,
}

const WIDTH: f64 = 760.0;
const LEFT: f64 = 300.0;
const ROW: f64 = 17.0;

/// Horizontal bars in groups, on a logarithmic scale that starts from the C++ library's speed.
pub(super) fn svg(bars: &[Bar]) -> String {
    let mut works: Vec<&str> = Vec::new();
    for bar in bars {
        works.extend((!works.contains(&bar.work)).then_some(bar.work));
    }
    let powers = || bars.iter().map(|bar| bar.speed.log2());
    let (low, high) = (powers().fold(0.0, f64::min).floor(), powers().fold(1.0, f64::max).ceil());
    let x = |speed: f64| LEFT + (WIDTH - LEFT - 55.0) * (speed.log2() - low) / (high - low);

    let (mut body, mut y) = (String::new(), 62.0);
    for work in works {
        body += &format!("<text x='16' y='{y}' font-weight='bold'>{work}</text>\n");
        for Bar { level, speed, .. } in bars.iter().filter(|bar| bar.work == work) {
            let (start, end) = (x(speed.min(1.0)), x(speed.max(1.0)));
            let colour = if *speed < 1.0 { "#d9673b" } else { "#2f81c9" };
            body += &format!(
                "<text x='{}' y='{y}' text-anchor='end'>{level}</text>\
                 <rect x='{start:.1}' y='{}' width='{:.1}' height='12' fill='{colour}'/>\
                 <text x='{:.1}' y='{y}'>{}</text>\n",
                LEFT - 10.0,
                y - 10.0,
                end - start,
                end + 5.0,
                times(*speed),
            );
            y += ROW;
        }
        y += ROW / 2.0;
    }
    let rule = |power: i32| {
        let speed = 2_f64.powi(power);
        let (at, colour) = (x(speed), if power == 0 { "#333" } else { "#ddd" });
        format!(
            "<path d='M{at:.1} 46V{}' stroke='{colour}'/>\
             <text x='{at:.1}' y='{y}' text-anchor='middle' fill='#666'>{speed}×</text>\n",
            y - ROW
        )
    };
    let rules: String = (low as i32..=high as i32).map(rule).collect();
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{}' \
         font-family='sans-serif' font-size='12' fill='#222'>\n\
         <rect width='100%' height='100%' fill='#fff'/>\n\
         <text x='16' y='28' font-size='15' font-weight='bold'>\
         Speed beside C++ Recast and Detour, on one thread</text>\n{rules}{body}</svg>\n",
        y + 14.0
    )
}

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::desk::Desk;

const RAYS: &str = "ox,oy,oz,dx,dy,dz\n-1,0.5,1.25,1,0,0\n-1,5,1,1,0,0\n1,1.5,0.5,2,0,0\n";
const HITS: &str =
    "ray,t,t_exit,prim_id,inst_id,front_face\n0,1.0,3.0,0,0,1\n1,,,,,\n2,0.5,,3,0,0\n";

#[test]
fn each_ray_gets_a_row_in_every_number_format() {
    let desk = Desk::new();
    for number in ["f64", "f32", "q16"] {
        assert_eq!(
            desk.write("rays.csv", RAYS).ok(&format!("cast cube.obj rays.csv --number {number}")),
            HITS
        );
    }
    assert_eq!(desk.ok("cast cube.obj rays.csv -o hits.csv"), "");
    assert_eq!(desk.read("hits.csv"), HITS.as_bytes());
    let piped =
        desk.command("cast cube.obj -").stdin(File::open(desk.path("rays.csv")).unwrap()).output();
    assert_eq!(piped.unwrap().stdout, HITS.as_bytes());
}

#[test]
fn all_gives_a_row_for_each_crossing_with_the_chosen_columns() {
    let found = Desk::new()
        .write("rays.csv", RAYS)
        .ok("cast cube.obj rays.csv --all --columns ray,t,x,z,nx");
    assert_eq!(found, "ray,t,x,z,nx\n0,1.0,0.0,1.25,-1.0\n0,3.0,2.0,1.25,1.0\n2,0.5,2.0,0.5,1.0\n");
}

#[test]
fn a_ray_may_have_thousands_of_crossings() {
    let sheet = |k: u32| {
        let order = if k % 2 == 1 { "-3 -2 -1" } else { "-1 -2 -3" };
        format!("v 0 0 -{k}\nv 4 0 -{k}\nv 0 4 -{k}\nf {order}\n")
    };
    let desk = Desk::new();
    desk.write("stack.obj", (1..=5000).map(sheet).collect::<String>());
    desk.write("rays.csv", "1,1,0,0,0,-1\n".repeat(2));
    let found = desk.ok("cast stack.obj rays.csv --all --columns ray,t,t_exit");
    let pair = |ray, t: u32| [format!("{ray},{t}.0,{0}.0", t + 1), format!("{ray},{}.0,", t + 1)];
    let rows = |ray| (1..5000).step_by(2).flat_map(move |t| pair(ray, t));
    assert!(found.lines().skip(1).eq((0..2).flat_map(rows)));
}

#[test]
fn a_range_is_open_below_and_closed_above_and_may_be_left_empty() {
    let rays =
        ["1,3", "0,0.5", ",1", "-5,", "1,inf"].map(|range| format!("-1,1,0.5,1,0,0,{range}\n"));
    let found =
        Desk::new().write("rays.csv", rays.concat()).ok("cast cube.obj rays.csv --columns ray,t");
    assert_eq!(found, "ray,t\n0,3.0\n1,\n2,1.0\n3,1.0\n4,3.0\n");
}

#[test]
fn numbers_read_back_to_the_exact_value() {
    let desk = Desk::new();
    desk.write("rays.csv", "-1,1,0.5,3,0,0");
    for (number, third) in
        [("f64", 1.0 / 3.0), ("f32", f64::from(1.0_f32 / 3.0)), ("q16", 21845.0 / 65536.0)]
    {
        let found = desk.ok(&format!("cast cube.obj rays.csv --columns t --number {number}"));
        assert_eq!(found.lines().nth(1).unwrap().parse(), Ok(third));
    }
}

#[test]
fn tables_as_people_save_them_give_the_same_hits() {
    let rows = RAYS.split_once('\n').unwrap().1;
    let quote = |line: &str| format!("\"{}\"\n", line.replace(',', "\",\"").replace('.', ","));
    let reverse = |line: &str| line.rsplit(',').collect::<Vec<_>>().join(", ") + "\n";
    let texts = [
        rows.trim_end().into(),
        format!("\u{feff}{}", RAYS.replace('\n', "\r\n")),
        RAYS.replace('\n', "\r"),
        RAYS.replace(',', "\t").to_uppercase(),
        RAYS.replace(',', ";").replace('.', ","),
        rows.replace(',', ";"),
        format!("# {}", RAYS.replace(',', "  ")),
        format!("Sweep 3, 2027,,,,\n\n{}", RAYS.replace('\n', "\n,,,,,\n\n")),
        format!("# dx and dy are in metres\n{}", rows.replace('\n', ",\n")),
        RAYS.lines().map(quote).collect(),
        format!("# first\r{}", RAYS.replacen('\n', "\r", 2)),
        format!("# ox,oy,oz,dx,dy,dz\n{}", rows.replace(',', " ")),
        format!("# the columns are ox oy oz dx dy dz\n{rows}"),
        format!("# columns: {}", RAYS.lines().map(reverse).collect::<String>()),
        RAYS.lines().map(reverse).collect::<String>().replacen('\n', "\n# ox,oy,oz,dx,dy,dz\n", 1),
        RAYS.lines().map(reverse).collect(),
    ];
    let utf16 = format!("\u{feff}{RAYS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let desk = Desk::new();
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let found = desk.write("rays.csv", &bytes).ok("cast cube.obj rays.csv");
        assert_eq!(found, HITS, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn an_unknown_column_is_reported_and_a_header_alone_gives_a_header() {
    let (status, output, remarks) =
        Desk::new().write("rays.csv", "ox,oy,oz,dx,dy,dz,t_mx").run("cast cube.obj rays.csv");
    assert_eq!((status, output.lines().count()), (0, 1));
    assert_eq!(remarks, "warning: rays.csv: line 1: ignored the columns [\"t_mx\"]\n");
}

#[test]
fn a_header_in_a_comment_may_have_other_columns() {
    let rays = "# dx,dy,dz,ox,oy,oz,id,weight\n1,0,0,-1,1,1,7,9\n";
    let (_, output, _) =
        Desk::new().write("rays.csv", rays).run("cast cube.obj rays.csv --columns t");
    assert_eq!(output, "t\n1.0\n");
}

#[test]
fn a_first_row_that_may_number_the_columns_is_reported() {
    let (_, _, remarks) =
        Desk::new().write("rays.csv", "0,1,2,3,4,5").run("cast cube.obj rays.csv");
    assert!(remarks.contains("line 1: read this line as a ray"), "{remarks}");
}

#[test]
fn a_bad_table_is_refused_with_its_line_and_cause() {
    let desk = Desk::new();
    desk.write("hits.csv", "earlier work");
    let after_good_rows = [
        ("0,0,0,0,0,0", "rays.csv: line 5: ray 3: the direction is zero"),
        ("\nnan,0,0,1,0,0", "line 6: ray 3: the origin is not finite"),
        ("0,0,0,1,0", "line 5: ray 3: expected 6 columns, but found 5"),
        ("0,0,0,1,0,0,5", "expected 6 columns, but found 7"),
        ("0,,0,1,0,0", "oy is empty"),
        ("#N/A,0,0,1,0,0", "ox is \"#N/A\""),
        ("0,0,4e4,1,0,0", "oz is 40000.0, which does not fit Q16"),
        ("0,0,0,1e-9,0,0", "rounds to zero in Q16"),
    ];
    let whole = [
        ("", "rays.csv: the file is empty"),
        ("hello", "found no rays"),
        ("id,ox,oy,oz,dx,dy,dz\n#1,0,0,0,1,0,0", "line 2: ray 0: this may be a comment"),
        ("0,x,0,1,0,0\n0,0,0,1,0,0", "line 1: ray 0: oy is \"x\""),
        ("0,0,0,1,0,0,9", "found 7 columns"),
        ("ox,oy,oz,dx,dy\n0,0,0,1,0", "line 1: the header has no column dz"),
        ("u,v,w,x,y,z\n0,0,0,1,0,0", "line 1: the header has no column ox"),
        ("ox,ox,oy,oz,dx,dy,dz", "ox more than once"),
        ("1,000\t0\t0\t1\t0\t0", "no thousands separators"),
        ("0,5;0;0;1;0;0\n1.000;0;0;1;0;0", "line 2: ray 1: ox is \"1.000\", but"),
    ];
    let tables = after_good_rows.map(|(row, message)| (RAYS.to_owned() + row, message));
    for (table, message) in
        tables.into_iter().chain(whole.map(|(table, message)| (table.into(), message)))
    {
        desk.write("rays.csv", table)
            .fails("cast cube.obj rays.csv --number q16 -o hits.csv", message);
    }
}

/// More text than is read at once. Ray `k` hits at `t = k + 1`.
fn long_table() -> String {
    (1..=150_000).map(|t| format!("-{t},0.5000000000,1.2500000000,1,0,0\n")).collect()
}

#[test]
fn a_long_table_keeps_its_order_and_its_line_numbers() {
    let desk = Desk::new();
    let found = desk.write("rays.csv", long_table()).ok("cast cube.obj rays.csv --columns ray,t");
    assert!(found.lines().skip(1).eq((0..150_000).map(|k| format!("{k},{}.0", k + 1))));
    desk.write("rays.csv", long_table() + "\n0,0,0,0,0,0");
    desk.fails("cast cube.obj rays.csv -o hits.csv", "line 150002: ray 150000:");
}

#[test]
fn a_reader_that_stops_early_is_no_error() {
    let desk = Desk::new();
    let mut command = desk.write("rays.csv", long_table()).command("cast cube.obj rays.csv");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let outcome = child.wait_with_output().unwrap();
    assert!(outcome.status.success() && outcome.stderr.is_empty(), "{outcome:?}");
}

#[test]
fn a_miss_keeps_its_row_when_it_has_one_column() {
    let found = Desk::new().write("rays.csv", RAYS).ok("cast cube.obj rays.csv --columns t");
    assert_eq!(found, "t\n1.0\n\"\"\n0.5\n");
}

#[test]
fn crossings_keep_their_ray_numbers_through_a_long_table() {
    let desk = Desk::new();
    desk.write("rays.csv", "-1,0.5,1.25,1,0,0\n-1,5,1,1,0,0\n".repeat(100_000));
    let found = desk.ok("cast cube.obj rays.csv --all --columns ray");
    let expected = (0..200_000).step_by(2).flat_map(|ray: u32| [ray.to_string(), ray.to_string()]);
    assert!(found.lines().skip(1).eq(expected));
}

#[test]
#[cfg(target_os = "linux")]
fn standard_output_by_name_is_appended_to_and_not_replaced() {
    let desk = Desk::new();
    desk.write("rays.csv", RAYS).write("log", "earlier\n");
    let log = File::options().append(true).open(desk.path("log")).unwrap();
    let status = desk.command("cast cube.obj rays.csv -o /dev/stdout").stdout(log).status();
    assert!(status.unwrap().success());
    assert_eq!(desk.read("log"), format!("earlier\n{HITS}").as_bytes());
}

use crate::desk::Desk;

const RAYS: [[f64; 6]; 2] = [[-1.0, 1.0, 1.0, 2.0, 0.0, 0.0], [-1.0, 5.0, 1.0, 1.0, 0.0, 0.0]];

fn array(descr: &str, order: &str, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': {shape}, }}");
    let mut bytes = [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes()].concat();
    bytes.extend(data);
    bytes
}

fn doubles(shape: &str, values: &[f64]) -> Vec<u8> {
    array("<f8", "False", shape, values.iter().flat_map(|x| x.to_le_bytes()))
}

#[test]
fn arrays_of_any_type_and_order_give_the_same_hits() {
    let values = RAYS.as_flattened();
    let by_column = (0..12).map(|k| RAYS[k % 2][k / 2]);
    let arrays = [
        doubles("(2, 6)", values),
        doubles("(1, 2, 6)", values),
        array(">f4", "False", "(2, 6)", values.iter().flat_map(|&x| (x as f32).to_be_bytes())),
        array("<i8", "True", "(2, 6)", by_column.flat_map(|x| (x as i64).to_le_bytes())),
    ];
    let desk = Desk::new();
    for bytes in arrays {
        assert_eq!(
            desk.write("rays.npy", bytes).ok("cast cube.obj rays.npy --columns ray,t"),
            "ray,t\n0,0.5\n1,\n"
        );
    }
}

#[test]
fn hits_are_written_as_records_with_infinity_and_minus_one_for_a_miss() {
    let desk = Desk::new();
    desk.write("rays.npy", doubles("(2, 6)", RAYS.as_flattened()));
    desk.ok("cast cube.obj rays.npy -o hits.NPY --columns t,inst_id,front_face");
    let bytes = desk.read("hits.NPY");
    let (header, data) = bytes.split_at(10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]])));
    assert!(header.starts_with(b"\x93NUMPY\x01\x00") && header.len() % 64 == 0);
    assert_eq!(
        str::from_utf8(&header[10..]).unwrap().replace(' ', ""),
        "{'descr':[('t','<f8'),('inst_id','<i8'),('front_face','|b1'),],'fortran_order':False,'shape':(2,)}\n"
    );
    let record =
        |t: f64, id: i64, front| [&t.to_le_bytes()[..], &id.to_le_bytes(), &[front]].concat();
    assert_eq!(data, [record(0.5, 0, 1), record(f64::INFINITY, -1, 0)].concat());
}

#[test]
fn a_file_that_numpy_could_not_load_is_not_written() {
    let desk = Desk::new();
    desk.write("rays.npy", doubles("(2, 6)", RAYS.as_flattened()));
    desk.fails("cast cube.obj rays.npy -o hits.npy --columns t,x,t", "the column t twice");
    desk.fails("cast cube.obj rays.npy -o hits.npz", "end the name in .npy");
}

#[test]
fn a_bad_array_is_refused_with_its_cause() {
    let values = RAYS.as_flattened();
    let huge = "(18446744073709551615, 6)";
    let arrays = [
        (
            doubles("(2, 6)", &[&values[..9], &[0.0; 3]].concat()),
            "rays.npy: row 1: the direction is zero",
        ),
        (doubles("(3, 6)", values), "cut short"),
        (doubles("(2, 6)", values).repeat(2), "goes on after its array"),
        (b"PK\x03\x04\x2d\0".into(), "this is an archive"),
        (doubles(huge, values), "cut short"),
        (array("<f8", "True", huge, []), "cut short"),
        (doubles("(2, 6)", values)[..40].into(), "cut short"),
        (doubles("(4, 3)", values), "shape is [4, 3]"),
        (doubles("(2, six)", values), "malformed"),
        (array("|O", "False", "(2, 6)", []), "type is \"|O\""),
    ];
    let desk = Desk::new();
    for (bytes, message) in arrays {
        desk.write("rays.npy", bytes).fails("cast cube.obj rays.npy -o hits.npy", message);
    }
}

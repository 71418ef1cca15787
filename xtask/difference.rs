//! Where a port's JSON departs from Lantern's.

use serde_json::Value;

/// A line for each difference. Both must have all of `keys`, and the port no others.
pub fn differences(keys: &[&str], lantern: &Value, port: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    for &key in keys {
        compare(key, lantern.get(key), port.get(key), &mut lines);
    }
    let printed = port.as_object().into_iter().flat_map(|object| object.keys());
    let unknown = printed.filter(|key| !keys.contains(&key.as_str()));
    lines.extend(unknown.map(|key| format!("{key}: not a key of this experiment")));
    lines
}

fn compare(path: &str, lantern: Option<&Value>, port: Option<&Value>, lines: &mut Vec<String>) {
    match (lantern, port) {
        (Some(Value::Object(ours)), Some(Value::Object(theirs))) => {
            for key in ours.keys().chain(theirs.keys().filter(|key| !ours.contains_key(*key))) {
                compare(&format!("{path}.{key}"), ours.get(key), theirs.get(key), lines);
            }
        }
        (Some(Value::Array(ours)), Some(Value::Array(theirs))) => {
            for index in 0..ours.len().max(theirs.len()) {
                compare(&format!("{path}[{index}]"), ours.get(index), theirs.get(index), lines);
            }
        }
        // 0 equals 0.0000. No figure has so many digits that two could read as one `f64`.
        (Some(Value::Number(ours)), Some(Value::Number(theirs)))
            if ours.as_f64() == theirs.as_f64() => {}
        (Some(ours), Some(theirs)) if ours == theirs => {}
        _ => {
            let [ours, theirs] =
                [lantern, port].map(|value| value.map_or("no such key".into(), Value::to_string));
            lines.push(format!("{path}: Lantern has {ours}, the port has {theirs}"));
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::differences;

    #[test]
    fn equal_values_agree_whatever_else_lantern_writes() {
        let lantern = json!({"a": [0.0, null, {"b": "x"}], "time": 3});
        assert!(differences(&["a"], &lantern, &json!({"a": [0, null, {"b": "x"}]})).is_empty());
    }

    #[test]
    fn a_difference_is_named_by_its_path() {
        let lines = differences(&["a"], &json!({"a": [{"b": 4}]}), &json!({"a": [{"b": 5}]}));
        assert_eq!(lines, ["a[0].b: Lantern has 4, the port has 5"]);
    }

    #[test]
    fn a_missing_or_extra_part_is_a_difference() {
        let lantern = json!({"a": [{"b": null}]});
        for port in [
            json!(null),
            json!({}),
            json!({"a": []}),
            json!({"a": [{}]}),
            json!({"a": [{"b": null}, 1]}),
            json!({"a": [{"b": null, "c": 1}]}),
            json!({"a": [{"b": null}], "c": 1}),
        ] {
            assert_eq!(differences(&["a"], &lantern, &port).len(), 1, "{port}");
        }
    }

    #[test]
    fn a_key_that_both_lack_is_a_difference() {
        assert_eq!(differences(&["a"], &json!({}), &json!({})).len(), 1);
    }
}

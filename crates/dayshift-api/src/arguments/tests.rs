use serde_json::{Value, json};

use super::Shape;
use crate::work::{EventsWait, TodoCreate};
use crate::{
    Code, Entry, Error, Invocation, OPERATIONS, Operation, Perform, dispatch_time, dispatch_work,
};

fn coerce(mut arguments: Value) -> Result<Value, String> {
    let schema = json!({"type": "object", "required": [], "properties": {
        "text": {"type": "string", "maxLength": 5},
        "prose": {"type": "string", "maxLength": 2000},
        "zone": {"type": "string", "x-keep-empty": true},
        "size": {"type": "string", "enum": ["small", "large"]},
        "count": {"type": "integer", "minimum": 1, "maximum": 10},
        "big": {"type": "integer"},
        "amount": {"type": "number"},
        "flag": {"type": "boolean"},
        "dates": {"type": "array", "items": {"type": "string"}, "maxItems": 3},
        "labels": {"type": "array", "items": {"type": "string"}, "x-split": true},
        "days": {"type": "array", "items": {"type": "integer"}},
        "hours": {"type": "object"},
        "empty": {"type": "object", "properties": {}},
        "people": {"type": "array", "items": {
            "type": "object", "x-shorthand": "name", "required": ["name"],
            "properties": {"name": {"type": "string"}, "age": {"type": "integer"}},
        }},
    }});
    Shape::of(&schema)
        .coerce_arguments(&mut arguments)
        .map(|()| arguments)
        .map_err(|e| e.to_string())
}

#[test]
fn takes_what_models_send() {
    for (sent, taken) in [
        (json!(null), json!({})),
        (json!(r#"{"count": "3"}"#), json!({"count": 3})),
        (json!({"count": 5.0, "amount": " -1.5 "}), json!({"count": 5, "amount": -1.5})),
        (json!({"text": 12, "zone": true}), json!({"text": "12", "zone": "true"})),
        (json!({"text": "ééééé", "size": " LARGE"}), json!({"text": "ééééé", "size": "large"})),
        (json!({"prose": ["Open", "Pay"]}), json!({"prose": "Open\nPay"})),
        (json!({"flag": "True"}), json!({"flag": true})),
        (json!({"flag": 0}), json!({"flag": false})),
        (json!({"flag": false}), json!({"flag": false})),
        (json!({"dates": r#"["a", null, ""]"#}), json!({"dates": ["a"]})),
        (json!({"dates": "July 4, 2025"}), json!({"dates": ["July 4, 2025"]})),
        (json!({"labels": "a, b,", "days": "5,6"}), json!({"labels": ["a", "b"], "days": [5, 6]})),
        (json!({"days": 0}), json!({"days": [0]})),
        (json!({"hours": r#"{"1": null}"#}), json!({"hours": {"1": null}})),
        (json!({"hours": "9-5"}), json!({"hours": "9-5"})),
        (
            json!({"people": ["null", r#"{"name": "b", "age": ""}"#]}),
            json!({"people": [{"name": "null"}, {"name": "b"}]}),
        ),
        (
            json!({"text": "", "count": null, "size": "null", "dates": [], "days": "[]", "hours": {}}),
            json!({}),
        ),
        (json!({"zone": ""}), json!({"zone": ""})),
        (json!({"zone": "null"}), json!({})),
    ] {
        assert_eq!(coerce(sent.clone()), Ok(taken), "{sent}");
    }
}

#[test]
fn names_what_it_cannot_take() {
    for (sent, said) in [
        (json!([1]), "INVALID_ARGUMENT (arguments): Expected an object, but got a list"),
        (json!({"cuont": null}), r#"(cuont): There is no argument "cuont". Did you mean count?"#),
        (json!({"qqq": 1}), "The arguments are text, prose, zone, size,"),
        (
            json!({"empty": {"a": 1}}),
            "(empty.a): There is no argument \"a\". This takes no arguments",
        ),
        (
            json!({"text": "abcdef"}),
            "LIMIT_EXCEEDED (text): There are 6 characters, and the limit is 5",
        ),
        (json!({"text": {"a": 1}}), "(text): Expected text, but got an object"),
        (json!({"text": ["a"]}), "(text): Expected text, but got a list"),
        (json!({"prose": ["a", {}]}), "(prose): Expected text, but got a list"),
        (json!({"prose": vec!["ab"; 1000]}), "(prose): There are 2999 characters"),
        (json!({"size": "huge"}), r#"(size): Expected one of small, large, but got "huge""#),
        (json!({"count": 1.5}), "(count): Expected a whole number, but got 1.5"),
        (json!({"count": 0}), "(count): Expected at least 1, but got 0"),
        (json!({"count": "11"}), r#"(count): Expected at most 10, but got "11""#),
        (json!({"big": (1_u64 << 53) + 1}), "(big): Expected at most 9007199254740991"),
        (json!({"amount": "NaN"}), r#"(amount): Expected a number, but got "NaN""#),
        (json!({"flag": [1]}), "(flag): Expected true or false, but got a list"),
        (json!({"dates": [1, 2, 3, 4]}), "LIMIT_EXCEEDED (dates): There are 4 items"),
        (json!({"dates": "['a']"}), r#"(dates): "['a']" is not valid JSON"#),
        (json!({"people": ["a", {"age": 1}]}), "(people[1].name): name is required"),
    ] {
        let error = coerce(sent.clone()).unwrap_err();
        assert!(error.contains(said), "{sent}: {error}");
    }
}

#[test]
fn a_number_too_large_for_its_type_is_refused_by_name() {
    let shape = Entry::named("todo_list").unwrap().shape();
    let error = shape.coerce_arguments(&mut json!({"limit": 1_u64 << 32})).unwrap_err();
    assert_eq!(error.field.as_deref(), Some("limit"));
    assert!(error.message.starts_with("Expected at most 4294967295"), "{error}");
}

#[test]
fn the_exact_schema_states_the_limits_that_hold_unsaid() {
    let schema = Entry::named("requirement_import").unwrap().exact_input_schema();
    let source =
        json!({"additionalProperties": false, "properties": {"name": {"maxLength": 1000}}});
    let documents = json!({"minItems": 1, "maxItems": 100, "items": source});
    dayshift_testing::assert_has(&schema, &json!({"properties": {"documents": documents}}));
    let schema = Entry::named("todo_graph").unwrap().exact_input_schema();
    assert_eq!(schema["properties"]["depth"]["maximum"], u32::MAX);
    let schema = Entry::named("todo_get").unwrap().exact_input_schema();
    assert_eq!(schema["properties"]["id"]["minLength"], 1);
}

/// Whether `input` needs no coercion. If so, coercion must agree.
fn accepts<O: Operation>(input: &O) -> bool {
    let shape = Entry::named(O::SPEC.name).unwrap().shape();
    let accepted = shape.accepts(input);
    if accepted {
        let mut arguments = json!(input);
        shape.coerce_arguments(&mut arguments).unwrap();
        assert_eq!(json!(serde_json::from_value::<O>(arguments).unwrap()), json!(input));
    }
    accepted
}

#[test]
fn a_typed_input_is_taken_as_it_is_only_if_coercion_would_leave_it_alone() {
    let create = |fields: Value| accepts(&serde_json::from_value::<TodoCreate>(fields).unwrap());
    assert!(create(json!({"title": "a", "labels": ["b, c"], "priority": "high"})));
    for fields in [
        json!({"title": ""}),
        json!({"title": "a".repeat(10_000)}),
        json!({"title": "a", "due": ""}),
        json!({"title": "a", "due": "null"}),
        json!({"title": "a", "labels": ["b", ""]}),
        json!({"title": "a", "labels": vec!["b"; 2000]}),
    ] {
        assert!(!create(fields.clone()), "{fields}");
    }
    let wait =
        |seconds| accepts(&EventsWait { timeout_seconds: Some(seconds), ..Default::default() });
    assert_eq!([0.0, 3600.0, 3601.0, -1.0, f64::NAN].map(wait), [true, true, false, false, false]);
}

/// Counts the operations whose input is taken as it is.
struct Counter(usize);

impl<O: Operation> Perform<O> for Counter {
    fn perform(&mut self, input: O) -> crate::Result<O::Output> {
        let has_free_form = json!(input).to_string().contains("business_hours\":{");
        assert!(accepts(&input) || has_free_form, "{}: {}", O::SPEC.name, json!(input));
        self.0 += 1;
        Err(Error::new(Code::NotFound, "Counted"))
    }
}

#[test]
fn no_example_needs_json_inside_a_process() {
    let mut counter = Counter(0);
    let mut examples = 0;
    for entry in OPERATIONS {
        for example in entry.spec.examples {
            let invocation = Invocation::json(entry, example.parse().unwrap());
            let dispatch = if entry.is_time() { dispatch_time } else { dispatch_work };
            assert_eq!(dispatch(invocation, &mut counter).unwrap_err().message, "Counted");
            examples += 1;
        }
    }
    assert_eq!(counter.0, examples);
    let echo = Invocation::named("echo", json!({})).unwrap();
    assert_eq!(dispatch_work(echo, &mut counter).unwrap_err().code, Code::InternalError);
}

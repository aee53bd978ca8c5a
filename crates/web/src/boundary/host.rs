//! The few JavaScript functions that reading and making values takes.

use std::cell::Cell;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Reflect)]
    pub(super) fn get(object: &JsValue, key: &JsValue) -> JsValue;

    #[wasm_bindgen(js_namespace = Reflect, js_name = get)]
    pub(super) fn element(array: &JsValue, index: usize) -> JsValue;

    #[wasm_bindgen(js_namespace = Reflect)]
    pub(super) fn set(object: &JsValue, key: &JsValue, value: JsValue);

    #[wasm_bindgen(js_namespace = Reflect, js_name = set)]
    pub(super) fn set_element(array: &JsValue, index: usize, value: JsValue);

    #[wasm_bindgen(js_namespace = Object)]
    pub(super) fn keys(object: &JsValue) -> JsValue;

    #[wasm_bindgen(js_name = Object)]
    pub(super) fn new_object() -> JsValue;

    #[wasm_bindgen(js_name = Array)]
    pub(super) fn new_array() -> JsValue;

    // `Object` returns its argument, which wasm-bindgen then copies in one go.
    #[wasm_bindgen(js_name = Object)]
    pub(super) fn floats(array: &JsValue) -> Vec<f32>;

    #[wasm_bindgen(js_name = Object)]
    pub(super) fn doubles(array: &JsValue) -> Vec<f64>;

    #[wasm_bindgen(js_name = Object)]
    pub(super) fn bytes(array: &JsValue) -> Vec<u8>;
}

/// A name as a JavaScript string, made once: decoding it would cost more than all else in a call.
pub(super) fn name(text: &'static str) -> JsValue {
    thread_local! {
        static KNOWN: Cell<Vec<(*const str, JsValue)>> = const { Cell::new(Vec::new()) };
    }
    // Taken out and put back, since a trap would leave a `RefCell` borrowed for good.
    let mut known = KNOWN.take();
    let order = |text: *const str| (text.addr(), (text as *const [u8]).len());
    let place = known.binary_search_by_key(&order(text), |entry| order(entry.0));
    let place = place.unwrap_or_else(|place| {
        known.insert(place, (text, text.into()));
        place
    });
    let name = known[place].1.clone();
    KNOWN.set(known);
    name
}

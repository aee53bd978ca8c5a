//! The part of glTF's JSON that describes geometry.
//!
//! Everything else is skipped unread, so a flaw in a texture or an animation never stops a bake.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::malformed;
use crate::Result;

const SUPPORTED_EXTENSIONS: [&str; 6] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_accessor_float64",
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
];

/// An extension whose name holds one of these words cannot move a triangle.
const HARMLESS_EXTENSION_WORDS: &str = "animation audio blend collision environment image interactivity light lights \
    lod material materials metadata physics selectability hoverability technique techniques texture visibility xmp";

/// Parses the JSON, once it is known to be a version and to need extensions that we can read.
pub(super) fn parse(bytes: &[u8]) -> Result<Document> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let text = text.trim_end_matches('\0');
    let header: Header = from_json(text)?;
    if header.asset.version.split('.').next() != Some("2") {
        return Err(malformed(format!(
            "this is glTF {}; export it as glTF 2.0",
            header.asset.version
        )));
    }
    let is_cosmetic = |name: &str| {
        name.split('_').any(|word| HARMLESS_EXTENSION_WORDS.split(' ').any(|known| known == word))
    };
    let lacking =
        |name: &&String| !SUPPORTED_EXTENSIONS.contains(&name.as_str()) && !is_cosmetic(name);
    if let Some(name) = header.extensions_required.iter().find(lacking) {
        return Err(malformed(format!(
            "the file requires the extension {name}, which is not supported"
        )));
    }
    from_json(text)
}

fn from_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| malformed(format!("not valid glTF: {error}")))
}

/// An index, a count or a size. The format allows writing one as `3.0` or `3e0`.
#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(try_from = "f64")]
pub(super) struct Integer(pub usize);

impl TryFrom<f64> for Integer {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        let whole = (value >= 0.0 && value.fract() == 0.0).then_some(Self(value as usize));
        whole.ok_or_else(|| format!("expected a whole number, found {value}"))
    }
}

impl Integer {
    /// The entry of a list that this index names.
    pub(super) fn of<'a, T>(self, list: &'a [T], what: &str) -> Result<&'a T> {
        list.get(self.0).ok_or_else(|| {
            malformed(format!("{what} {} is used, but the file has {}", self.0, list.len()))
        })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    asset: Asset,
    #[serde(default)]
    extensions_required: Vec<String>,
}

#[derive(Deserialize)]
struct Asset {
    version: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    pub scene: Option<Integer>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Material>,
    pub skins: Vec<Skin>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<View>,
    pub buffers: Vec<Buffer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub name: Option<String>,
    pub nodes: Vec<Integer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub name: Option<String>,
    pub children: Vec<Integer>,
    pub mesh: Option<Integer>,
    pub skin: Option<Integer>,
    pub weights: Option<Vec<f64>>,
    pub matrix: Option<[f64; 16]>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub attributes: InstanceAttributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct InstanceAttributes {
    pub translation: Option<Integer>,
    pub rotation: Option<Integer>,
    pub scale: Option<Integer>,
}

impl InstanceAttributes {
    pub(super) fn accessors(&self) -> impl Iterator<Item = Integer> {
        [self.translation, self.rotation, self.scale].into_iter().flatten()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Mesh {
    pub primitives: Vec<Primitive>,
    pub weights: Vec<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Skin {
    pub joints: Vec<Integer>,
    pub inverse_bind_matrices: Option<Integer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<Integer>,
    pub material: Option<Integer>,
    pub mode: Option<Integer>,
    pub targets: Vec<Attributes>,
    pub extensions: PrimitiveExtensions,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct Attributes {
    pub position: Option<Integer>,
    pub joints_0: Option<Integer>,
    pub weights_0: Option<Integer>,
    pub joints_1: Option<Integer>,
    pub weights_1: Option<Integer>,
}

#[derive(Default, Deserialize)]
pub(super) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Draco>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Draco {
    pub buffer_view: Integer,
    pub attributes: Attributes,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Material {
    pub name: Option<String>,
    pub double_sided: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub buffer_view: Option<Integer>,
    #[serde(default)]
    pub byte_offset: Integer,
    pub component_type: Integer,
    #[serde(default)]
    pub normalized: bool,
    pub count: Integer,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub count: Integer,
    pub indices: SparseList,
    pub values: SparseList,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparseList {
    pub buffer_view: Integer,
    #[serde(default)]
    pub byte_offset: Integer,
    #[serde(default)]
    pub component_type: Integer,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct View {
    pub buffer: Integer,
    #[serde(default)]
    pub byte_offset: Integer,
    pub byte_length: Integer,
    #[serde(default)]
    pub byte_stride: Integer,
    #[serde(default)]
    pub extensions: ViewExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub meshopt: Option<Meshopt>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Meshopt {
    pub buffer: Integer,
    #[serde(default)]
    pub byte_offset: Integer,
    pub byte_length: Integer,
    pub byte_stride: Integer,
    pub count: Integer,
    pub mode: String,
    pub filter: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Buffer {
    pub uri: Option<String>,
}

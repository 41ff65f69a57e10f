use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, AsyncReadExt, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use cunning_runtime::{Problem, Source};

/// A chart, a tree, plans, weights, cases or reactions. Each engine that has a brain on it compiles it with its own words.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct BrainFile(pub Source);

#[derive(TypePath)]
pub struct Loader(Vec<&'static str>);

/// Plain `.xml`, `.toml` and `.csv` are left to other loaders, but still load when a `BrainFile` is asked for.
impl Default for Loader {
    fn default() -> Loader {
        Loader(cunning_runtime::ENGINES.iter().map(|engine| engine.own_ending).collect())
    }
}

impl AssetLoader for Loader {
    type Asset = BrainFile;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<BrainFile, BevyError> {
        let (mut text, name) = (String::new(), context.path().to_string());
        if reader.take(Source::MAX_BYTES + 1).read_to_string(&mut text).await? as u64 > Source::MAX_BYTES {
            let message = format!("the file is larger than the limit of {} MiB", Source::MAX_BYTES >> 20);
            return Err(Problem::new(message).in_file(&name).into());
        }
        Ok(BrainFile(Source::new(&name, &text)))
    }

    fn extensions(&self) -> &[&str] {
        &self.0
    }
}

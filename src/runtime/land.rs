//! Loads what forests and hills are made of.

use std::{path::PathBuf, sync::Arc};

use super::{
    loader::{DocumentKey, Loading},
    project::{Body, Woods},
};
use crate::{
    content::{Model, Picture},
    diagnostic::{Diagnostic, Result},
    forest::{Map, Species, VertexColors},
    frame,
    param::Values,
    scene::{self, Keys},
    source::Cache,
};

#[derive(Default)]
pub struct Caches {
    species: Cache<(Vec<PathBuf>, VertexColors), Species>,
    plants: Cache<String, Species>,
    maps: Cache<Picture, Map>,
    hills: Cache<u32, Map>,
}

impl Caches {
    pub fn sweep(&mut self) {
        self.species.sweep();
        self.plants.sweep();
        self.maps.sweep();
        self.hills.sweep();
    }
}

impl Loading<'_> {
    /// What the ground's `hills` scale, if the scene can have any.
    pub fn heights(&mut self, values: &Values) -> Result<Option<Arc<Map>>> {
        let Some(section) = values.catalog.find("ground").filter(|_| self.scene.is_outdoors())
        else {
            return Ok(None);
        };
        let ground = scene::Ground::read(values, section, None);
        let heights = match &ground.height_map {
            Some(name) => {
                self.map(name).map_err(|error| self.scene.blame("ground.height_map", error))
            }
            None => self
                .loader
                .land
                .hills
                .get_or_load(self.files, ground.seed, |_| Ok(Map::hills(ground.seed))),
        };
        heights.map(Some)
    }

    /// `name` is the address of its table.
    pub fn woods(&mut self, forest: &scene::Forest, name: &str) -> Result<Body> {
        let blame = |key: &str, error| self.scene.blame(&format!("{name}.{key}"), error);
        if !(1..=frame::Forest::MAX_SPECIES).contains(&forest.model.len()) {
            let error = format!("a forest has from 1 to {} species", frame::Forest::MAX_SPECIES);
            return Err(blame("model", Diagnostic::new(error)));
        }
        let colors = match forest.vertex_colors {
            scene::VertexColors::Masks => VertexColors::Masks,
            scene::VertexColors::Paint => VertexColors::Paint,
        };
        let species = forest.model.iter().map(|levels| self.species(levels, colors));
        let species = species.collect::<Result<_>>().map_err(|error| blame("model", error))?;
        let density = forest.density.as_ref().map(|name| self.map(name)).transpose();
        let density = density.map_err(|error| blame("density", error))?;
        let woods = Woods { species, density, count: forest.count };
        let (spacing, _) = woods.spacing_and_height(forest);
        frame::Forest::check_room(&woods.species, woods.count, spacing, forest.scale)
            .map_err(|error| self.scene.blame(&format!("{name}.spacing"), error))?;
        Ok(Body::Forest(woods))
    }

    fn species(&mut self, levels: &[String], colors: VertexColors) -> Result<Arc<Species>> {
        if let [only] = levels
            && let Some(plant) = only.strip_prefix("builtin:")
        {
            return self
                .loader
                .land
                .plants
                .get_or_load(self.files, plant.into(), |_| Species::grown(plant));
        }
        let paths: Vec<PathBuf> = levels.iter().map(|written| self.path(written)).collect();
        self.loader.land.species.get_or_load(self.files, (paths.clone(), colors), |files| {
            let models = paths.iter().map(|path| Model::open(path, files));
            Species::of_models(&models.collect::<Result<Vec<_>>>()?, colors)
        })
    }

    fn map(&mut self, name: &str) -> Result<Arc<Map>> {
        let document = self.document(DocumentKey {
            paths: vec![self.path(name)],
            password: None,
            split: None,
        })?;
        let picture = &document.pages()[0];
        self.loader.land.maps.get_or_load(self.files, picture.clone(), |_| Map::of_picture(picture))
    }
}

//! Mouse and touch: to the scene as input, or to the view camera.

use glam::Vec2;
use winit::{
    dpi::PhysicalPosition,
    event::{ElementState, MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent},
};

use super::{orbit::Vantage, player::Player};
use crate::runtime::Input;

const ZOOM_PER_LINE: f32 = 1.15;
const PIXELS_PER_LINE: f32 = 40.0;

#[derive(Default)]
pub struct Pointer {
    /// From the picture's top left.
    mouse: Vec2,
    /// The picture that it is over, where there are two.
    pane: usize,
    /// The button that went down over the picture.
    button: Option<MouseButton>,
    fingers: Fingers,
}

impl Pointer {
    /// `panes` are each picture's corner and size in the window, and `is_covered` says where
    /// something lies over them.
    pub fn take(
        &mut self,
        event: &WindowEvent,
        panes: &[[Vec2; 2]; 2],
        is_covered: impl Fn(Vec2) -> bool,
        player: &mut Player,
    ) {
        if let WindowEvent::CursorMoved { position: at, .. }
        | WindowEvent::Touch(Touch { location: at, .. }) = event
            && self.button.is_none()
            && self.fingers.down.is_empty()
        {
            self.pane = usize::from((at.x as f32) < panes[0][0].x);
        }
        let [corner, size] = panes[self.pane];
        let within = |at: &PhysicalPosition<f64>| Vec2::new(at.x as f32, at.y as f32) - corner;
        let is_on_picture = |at: Vec2| {
            at.cmpge(Vec2::ZERO).all() && at.cmplt(size).all() && !is_covered(at + corner)
        };
        match event {
            WindowEvent::CursorMoved { position, .. } => {
                let before = std::mem::replace(&mut self.mouse, within(position));
                match self.button {
                    Some(MouseButton::Right) => {
                        player.orbit.turn(self.mouse - before, &vantage(player))
                    }
                    Some(MouseButton::Middle) => {
                        player.orbit.pan([before, self.mouse], &vantage(player))
                    }
                    _ if !self.fingers.down.is_empty() => {}
                    _ => player.input(Input::Move(self.mouse.into())),
                }
            }
            WindowEvent::MouseInput { state: ElementState::Pressed, button, .. }
                if self.button.is_none() && is_on_picture(self.mouse) =>
            {
                self.button = Some(*button);
                if *button == MouseButton::Left {
                    player.input(Input::Press(self.mouse.into()));
                }
            }
            WindowEvent::MouseInput { state: ElementState::Released, button, .. }
                if self.button == Some(*button) =>
            {
                self.button = None;
                if *button == MouseButton::Left {
                    player.input(Input::Release);
                }
            }
            WindowEvent::CursorLeft { .. }
                if self.button.is_none() && self.fingers.down.is_empty() =>
            {
                player.input(Input::Cancel)
            }
            // The release may go to another window, and the page would stay in the hand for good.
            WindowEvent::Focused(false)
                if self.button.is_some() || !self.fingers.down.is_empty() =>
            {
                (self.button, self.fingers) = Default::default();
                player.input(Input::Cancel);
            }
            WindowEvent::MouseWheel { delta, .. } if is_on_picture(self.mouse) => {
                let lines = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => *lines,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_LINE,
                };
                player.orbit.zoom(ZOOM_PER_LINE.powf(lines), self.mouse, &vantage(player));
            }
            WindowEvent::PinchGesture { delta, .. } => {
                player.orbit.zoom(1.0 + *delta as f32, self.mouse, &vantage(player))
            }
            WindowEvent::Touch(Touch { id, phase, location, .. })
                if *phase != TouchPhase::Started || is_on_picture(within(location)) =>
            {
                match self.fingers.touch(*id, *phase, within(location)) {
                    Touched::Inputs(inputs) => {
                        inputs.into_iter().for_each(|input| player.input(input))
                    }
                    Touched::Pinch { centres, factor } => {
                        player.orbit.pan(centres, &vantage(player));
                        player.orbit.zoom(factor, centres[1], &vantage(player));
                    }
                }
            }
            _ => {}
        }
    }
}

pub fn vantage(player: &Player) -> Vantage {
    let view = crate::runtime::View { orbit: player.orbit.points(), ..player.view() };
    Vantage::new(&player.runtime.playback.moment(player.time), view)
}

/// One finger is a mouse. A second makes it a pinch, until all have lifted.
#[derive(Default)]
struct Fingers {
    down: Vec<(u64, Vec2)>,
    has_pinched: bool,
}

#[derive(Debug, PartialEq)]
enum Touched {
    Inputs(Vec<Input>),
    Pinch { centres: [Vec2; 2], factor: f32 },
}

impl Fingers {
    fn touch(&mut self, id: u64, phase: TouchPhase, at: Vec2) -> Touched {
        let known = self.down.iter().position(|(own, _)| *own == id);
        Touched::Inputs(match (phase, known) {
            (TouchPhase::Started, None) => {
                self.has_pinched = !self.down.is_empty();
                self.down.push((id, at));
                vec![if self.has_pinched { Input::Cancel } else { Input::Press(at.into()) }]
            }
            (TouchPhase::Moved, Some(index)) => {
                let before = std::mem::replace(&mut self.down[index].1, at);
                match self.down[..] {
                    [_] if !self.has_pinched => vec![Input::Move(at.into())],
                    [_, _] => {
                        let other = self.down[1 - index].1;
                        let factor = at.distance(other).max(1.0) / before.distance(other).max(1.0);
                        return Touched::Pinch {
                            centres: [before, at].map(|own| own.midpoint(other)),
                            factor,
                        };
                    }
                    _ => Vec::new(),
                }
            }
            (TouchPhase::Ended | TouchPhase::Cancelled, Some(index)) => {
                self.down.remove(index);
                // A finger that has lifted is not hovering.
                let lifts = phase == TouchPhase::Ended && !self.has_pinched;
                lifts.then_some(Input::Release).into_iter().chain([Input::Cancel]).collect()
            }
            _ => Vec::new(),
        })
    }
}

#[cfg(test)]
mod tests {
    use TouchPhase::{Ended, Moved, Started};

    use super::*;

    #[test]
    fn one_finger_drags_and_a_second_pinches_without_turning() {
        let mut fingers = Fingers::default();
        let mut touch = |id, phase, x| fingers.touch(id, phase, Vec2::new(x, 0.0));
        assert_eq!(touch(1, Started, 100.0), Touched::Inputs(vec![Input::Press([100.0, 0.0])]));
        assert_eq!(touch(1, Moved, 90.0), Touched::Inputs(vec![Input::Move([90.0, 0.0])]));
        assert_eq!(touch(2, Started, 190.0), Touched::Inputs(vec![Input::Cancel]));
        let centres = [Vec2::new(140.0, 0.0), Vec2::new(190.0, 0.0)];
        assert_eq!(touch(2, Moved, 290.0), Touched::Pinch { centres, factor: 2.0 });
        assert_eq!(touch(2, Ended, 290.0), Touched::Inputs(vec![Input::Cancel]));
        assert_eq!(touch(1, Moved, 0.0), Touched::Inputs(vec![]));
        assert_eq!(touch(1, Ended, 0.0), Touched::Inputs(vec![Input::Cancel]));

        touch(3, Started, 50.0);
        assert_eq!(touch(3, Ended, 50.0), Touched::Inputs(vec![Input::Release, Input::Cancel]));
    }
}

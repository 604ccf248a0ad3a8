"""`mujoco.Renderer` without OpenGL. It needs the extra `rushlight[mujoco]`."""

from ._renderer import Renderer, Views

__all__ = ["Renderer", "Views"]

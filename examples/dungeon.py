"""A small game in pygame: carry a torch through the dungeon, and find its coins.

    pip install pygame-ce
    python examples/dungeon.py

The arrows or WASD walk, Q and E turn the camera, + and - zoom, and F switches the fog of war.
"""

import math
import random
from pathlib import Path

import pygame
import rushlight
from rushlight.stage import Light, Sightlines, Sprite, Stage

SIZE = (1280, 720)
SPEED = 130  # Pixels of the map in a second.
GIRTH = 10
HERO_LAYER = 1
COIN = Path(__file__).resolve().parent.parent / "demos" / "art" / "coin.png"


class Game:
    def __init__(self) -> None:
        self.stage = stage = Stage.open("demo:dungeon")
        stage.size = SIZE
        self.hero = next(sprite for sprite in stage.sprites if sprite.layer == HERO_LAYER)
        self.flame = next(sprite for sprite in stage.sprites if sprite.layer > HERO_LAYER)
        self.torch = next(light for light in stage.lights if HERO_LAYER in light.ignores)
        self.walls = Sightlines(stage).ignoring([HERO_LAYER])
        self.time, self.has_fog = 0.0, False
        self.sight = pygame.Surface((SIZE[0] // 8, SIZE[1] // 8), depth=32)

        floor, _, things, _ = stage.maps
        rows, columns = ((floor.cells > 0) & (things.cells == 0)).nonzero()
        places = random.sample(list(zip(columns * 32.0 + 16, rows * 32.0 + 16, strict=True)), 12)
        self.coins = [
            (
                Sprite(COIN, place, frames=6, nearest=True, unlit=True),
                Light(place, height=14, colour="FFD060", radius=70, casts_shadows=False),
            )
            for place in places
        ]
        stage.sprites += [sprite for sprite, _ in self.coins]
        stage.lights += [glow for _, glow in self.coins]

    def walk(self, way: pygame.Vector2, seconds: float) -> None:
        """Each axis is tried by itself, so that the hero slides along a wall."""
        self.hero.rate = 10 if way else 0
        if not way:
            return
        way = way.normalize().rotate(self.stage.camera.rotation)
        self.hero.rotation = way.as_polar()[1]
        for step in (pygame.Vector2(way.x, 0), pygame.Vector2(0, way.y)):
            here = pygame.Vector2(self.hero.position)
            there = here + step * SPEED * seconds
            ahead = [there + step.normalize().rotate(turn) * GIRTH for turn in (-45, 0, 45) if step]
            if ahead and self.walls.can_see(tuple(here), [tuple(point) for point in ahead]).all():
                self.hero.position = (there.x, there.y)

    def update(self, seconds: float) -> None:
        stage, keys = self.stage, pygame.key.get_pressed()
        self.time += seconds

        def axis(less: list[int], more: list[int]) -> int:
            return any(keys[key] for key in more) - any(keys[key] for key in less)

        across = axis([pygame.K_LEFT, pygame.K_a], [pygame.K_RIGHT, pygame.K_d])
        down = axis([pygame.K_UP, pygame.K_w], [pygame.K_DOWN, pygame.K_s])
        self.walk(pygame.Vector2(across, down), seconds)
        x, y = self.hero.position
        stage.camera.offset = (x - SIZE[0] / 2, y - SIZE[1] / 2)
        stage.camera.rotation += axis([pygame.K_q], [pygame.K_e]) * 90 * seconds
        if stage.viewer:
            stage.viewer.position = (x, y)

        # The torch is held nearer than a wall can be.
        hand = pygame.Vector2(x, y) + pygame.Vector2(5, -4).rotate(self.hero.rotation)
        self.torch.position = (hand.x, hand.y)
        self.torch.intensity = 3 + 0.2 * math.sin(self.time * 11) + 0.1 * math.sin(self.time * 27)
        tip = pygame.Vector2(x, y) + pygame.Vector2(12, -8).rotate(self.hero.rotation)
        self.flame.position = (tip.x, tip.y)

        for coin, glow in [pair for pair in self.coins if math.dist(pair[0].position, (x, y)) < 18]:
            self.coins.remove((coin, glow))
            stage.sprites.remove(coin)
            stage.lights.remove(glow)

    def press(self, key: int) -> None:
        self.has_fog ^= key == pygame.K_f
        closer = (key in (pygame.K_PLUS, pygame.K_EQUALS)) - (key == pygame.K_MINUS)
        self.stage.camera.zoom = min(max(self.stage.camera.zoom + closer, 1), 4)

    def draw(self, screen: pygame.Surface) -> None:
        frame = int(self.time * 60)
        rushlight.render(self.stage, out=screen, frame=frame, fps=60)
        if self.has_fog:
            # A small mask that is enlarged has soft edges.
            rushlight.render(self.stage, out=self.sight, pass_="visibility", size=self.sight.get_size())
            screen.blit(pygame.transform.smoothscale(self.sight, SIZE), (0, 0), None, pygame.BLEND_MULT)


def main() -> None:
    pygame.init()
    screen, clock, game = pygame.display.set_mode(SIZE), pygame.time.Clock(), Game()
    while not pygame.event.get(pygame.QUIT):
        for event in pygame.event.get(exclude=pygame.QUIT):
            if event.type == pygame.KEYDOWN:
                game.press(event.key)
        game.update(min(clock.tick(60) / 1000, 0.05))
        game.draw(screen)
        score = f"{len(game.coins)} coins to find" if game.coins else "You have found every coin"
        pygame.display.set_caption(f"{score} - {clock.get_fps():.0f} frames a second")
        pygame.display.flip()


if __name__ == "__main__":
    main()

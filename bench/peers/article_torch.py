"""The article's recipe in PyTorch. Prints the seconds of training, and the mean tip error in m."""

import math
import time

import torch
from torch import Tensor, nn


def poses(q: Tensor) -> Tensor:
    """The position and ZYZ angles of the three-link arm."""
    base, shoulder, forearm = q[:, 0], q[:, 1], q[:, 1] + q[:, 2]
    reach = 0.4 * (shoulder.cos() + forearm.cos())
    height = 0.2 + 0.4 * (shoulder.sin() + forearm.sin())
    tilt, roll = torch.full_like(base, math.pi / 2), torch.atan2(forearm.cos(), -forearm.sin())
    return torch.stack([reach * base.cos(), reach * base.sin(), height, base - tilt, tilt, roll], 1)


def network() -> nn.Module:
    """With the initial weights that Keras gives it."""
    layers = [nn.Linear(*size) for size in [(6, 32), (32, 64), (64, 128), (128, 32), (32, 3)]]
    for layer in layers:
        nn.init.xavier_uniform_(layer.weight)
        nn.init.zeros_(layer.bias)
    nn.init.normal_(layers[-1].weight, std=0.05)
    return nn.Sequential(*[part for layer in layers for part in (layer, nn.ReLU())][:-1])


def train(x: Tensor, y: Tensor, epochs: int, threads: int) -> tuple[float, nn.Module]:
    torch.set_num_threads(threads)
    model = network()
    adam = torch.optim.Adam(model.parameters(), eps=1e-7)
    start = time.perf_counter()
    for _ in range(epochs):
        order = torch.randperm(len(x))
        for inputs, wanted in zip(x[order].split(20), y[order].split(20), strict=True):
            adam.zero_grad(set_to_none=True)
            nn.functional.l1_loss(model(inputs), wanted).backward()
            adam.step()
    return time.perf_counter() - start, model


def main() -> None:
    torch.manual_seed(1)
    torch.set_flush_denormal(True)
    lower, upper = torch.tensor([-90.0, -20, -90]).deg2rad(), torch.full((3,), math.pi / 2)
    q = lower + (upper - lower) * torch.rand(3000, 3)
    x = poses(q)
    train(x[:2400], q[:2400], 1, 1)  # Warms up.
    threads = min((1, 2), key=lambda count: train(x[:2400], q[:2400], 5, count)[0])
    seconds, model = train(x[:2400], q[:2400], 500, threads)
    with torch.no_grad():
        misses = poses(model(x[2400:]))[:, :3] - x[2400:, :3]
    print(seconds, misses.norm(dim=1).mean().item())


if __name__ == "__main__":
    main()

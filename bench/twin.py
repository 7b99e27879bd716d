"""HCNN as a PyTorch user would write it for speed: dense input, channels-last, fused Adam."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional


def conv(inputs: int, outputs: int, side: int) -> nn.Module:
    if side % 2 == 1:
        return nn.Conv2d(inputs, outputs, side, padding=side // 2, bias=False)
    pad = nn.ZeroPad2d((side // 2 - 1, side // 2) * 2)
    return nn.Sequential(pad, nn.Conv2d(inputs, outputs, side, bias=False))


def norm(channels: int) -> nn.Module:
    return nn.BatchNorm2d(channels, eps=1e-3, momentum=0.65)


def pool() -> nn.Module:
    return nn.AvgPool2d(2, ceil_mode=True, count_include_pad=False)


def shortcut(inputs: int) -> nn.Module:
    return nn.Identity() if inputs == 32 else conv(inputs, 32, 1)


class Sum(nn.Module):
    def __init__(self, *branches: nn.Module) -> None:
        super().__init__()
        self.branches = nn.ModuleList(branches)

    def forward(self, x: Tensor) -> Tensor:
        first, *others = (branch(x) for branch in self.branches)
        total: Tensor = sum(others, first)
        return total


def residual(inputs: int, first: int, second: int) -> nn.Module:
    body = nn.Sequential(conv(inputs, 4, first), norm(4), nn.ELU(), conv(4, 32, second), norm(32))
    return nn.Sequential(Sum(body, shortcut(inputs)), nn.ELU())


def block(inputs: int, *sides: int) -> nn.Module:
    branches = residual(inputs, *sides[:2]), residual(inputs, *sides[2:]), shortcut(inputs)
    return nn.Sequential(Sum(*branches), norm(32), nn.ELU())


def hcnn(channels: int, height: int, width: int, classes: int) -> nn.Module:
    pooled = -(-height // 16) * -(-width // 16) * 32
    model = nn.Sequential(
        *(conv(channels, 64, 7), norm(64), conv(64, 64, 5), norm(64), nn.ELU(), pool()),
        *(block(64, 8, 4, 4, 3), block(32, 3, 3, 3, 3), pool()),
        *(block(32, 2, 4, 4, 3), block(32, 2, 2, 2, 2), block(32, 3, 2, 2, 3), pool()),
        *(norm(32), nn.ELU(), pool(), nn.Flatten()),
        *(nn.Linear(pooled, 100), nn.ELU(), nn.Dropout()),
        *(nn.Linear(100, 50), nn.ELU(), nn.Dropout(), nn.Linear(50, classes)),
    )
    for weight in model.parameters():
        if weight.dim() == 4:
            weight.data = weight.data.contiguous(memory_format=torch.channels_last)
    return model


def one_hot(images: Tensor, channels: int) -> Tensor:
    """[batch, height, width] pixels as a dense channels-last batch."""
    table = torch.eye(channels + 1, channels, device=images.device)
    return table[images.long()].permute(0, 3, 1, 2)


def training_step(model: nn.Module, *, bfloat16: bool = False) -> Callable[[Tensor, Tensor], None]:
    decayed = [weight for weight in model.parameters() if weight.dim() == 4]
    others = [weight for weight in model.parameters() if weight.dim() != 4]
    groups: list[dict[str, object]] = [
        {"params": decayed, "weight_decay": 7.5e-4},
        {"params": others},
    ]
    adam = torch.optim.Adam(groups, lr=0.003, fused=True, capturable=others[0].is_cuda)

    def step(inputs: Tensor, labels: Tensor) -> None:
        adam.zero_grad()
        with torch.autocast(inputs.device.type, torch.bfloat16, bfloat16, cache_enabled=False):
            loss = functional.cross_entropy(model(inputs), labels)
        torch.autograd.backward(loss)
        adam.step()

    return step

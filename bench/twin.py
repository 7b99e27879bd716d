"""The networks as a PyTorch user would write them for speed: channels-last, with fused Adam."""

import math
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional


def norm(channels: int) -> nn.Module:
    return nn.BatchNorm2d(channels, eps=1e-3, momentum=0.65)


class Sum(nn.Module):
    def __init__(self, *branches: nn.Module) -> None:
        super().__init__()
        self.branches = nn.ModuleList(branches)

    def forward(self, x: Tensor) -> Tensor:
        first, *others = (branch(x) for branch in self.branches)
        total: Tensor = sum(others, first)
        return total


class HcnnParts:
    """With `flat`, those of seq-HCNN."""

    def __init__(self, *, flat: bool) -> None:
        self.flat = flat

    def square(self, side: int) -> tuple[int, int]:
        return (1, side * side) if self.flat else (side, side)

    def conv(self, inputs: int, outputs: int, side: int) -> nn.Module:
        height, width = kernel = self.square(side)
        if side % 2 == 1:
            return nn.Conv2d(inputs, outputs, kernel, padding=(height // 2, width // 2), bias=False)
        pad = nn.ZeroPad2d(((width - 1) // 2, width // 2, (height - 1) // 2, height // 2))
        return nn.Sequential(pad, nn.Conv2d(inputs, outputs, kernel, bias=False))

    def pool(self) -> nn.Module:
        return nn.AvgPool2d(self.square(2), ceil_mode=True, count_include_pad=False)

    def shortcut(self, inputs: int) -> nn.Module:
        return nn.Identity() if inputs == 32 else self.conv(inputs, 32, 1)

    def residual(self, inputs: int, first: int, second: int) -> nn.Module:
        link = self.conv(inputs, 4, first), norm(4), nn.ELU()
        body = nn.Sequential(*link, self.conv(4, 32, second), norm(32))
        return nn.Sequential(Sum(body, self.shortcut(inputs)), nn.ELU())

    def block(self, inputs: int, *sides: int) -> nn.Module:
        branches = self.residual(inputs, *sides[:2]), self.residual(inputs, *sides[2:])
        return nn.Sequential(Sum(*branches, self.shortcut(inputs)), norm(32), nn.ELU())


def hcnn(channels: int, classes: int, *, flat: bool) -> nn.Module:
    parts = HcnnParts(flat=flat)
    conv, pool, block = parts.conv, parts.pool, parts.block
    return nn.Sequential(
        *(conv(channels, 64, 7), norm(64), conv(64, 64, 5), norm(64), nn.ELU(), pool()),
        *(block(64, 8, 4, 4, 3), block(32, 3, 3, 3, 3), pool()),
        *(block(32, 2, 4, 4, 3), block(32, 2, 2, 2, 2), block(32, 3, 2, 2, 3), pool()),
        *(norm(32), nn.ELU(), pool(), nn.Flatten()),
        *(nn.LazyLinear(100), nn.ELU(), nn.Dropout()),
        *(nn.Linear(100, 50), nn.ELU(), nn.Dropout(), nn.Linear(50, classes)),
    )


def seq_cnn(channels: int, classes: int) -> nn.Module:
    return nn.Sequential(
        *(nn.Conv2d(channels, 60, (1, 7), (1, 2), (0, 3)), nn.ELU()),
        nn.MaxPool2d((1, 3), (1, 3), ceil_mode=True),
        *(nn.Conv2d(60, 30, (1, 5), (1, 2), (0, 2)), nn.ELU()),
        nn.MaxPool2d((1, 3), (1, 2), ceil_mode=True),
        *(nn.Flatten(), nn.Dropout(), nn.LazyLinear(100), nn.ELU()),
        *(nn.Dropout(), nn.Linear(100, classes)),
    )


class Dilated(nn.Module):
    """As hcnn builds it for a model that is trained with shifts."""

    def __init__(self, channels: int, classes: int, length: int) -> None:
        super().__init__()
        cells = min(8, math.ceil(length / 64))
        self.bin = math.ceil(math.ceil(length / cells) / 5)
        self.body = nn.Sequential(
            nn.Conv2d(channels, 32, (1, 9), padding=(0, 4), bias=False),
            *(nn.MaxPool2d((1, cells), ceil_mode=True), norm(32), nn.ReLU(inplace=True)),
            *(self.block(1 << i) for i in range(5)),
        )
        self.head = nn.Sequential(nn.Dropout(0.2), nn.LazyLinear(classes))

    @staticmethod
    def block(step: int) -> nn.Module:
        conv = nn.Conv2d(32, 32, (1, 3), padding=(0, step), dilation=(1, step), bias=False)
        return nn.Sequential(
            Sum(nn.Sequential(conv, norm(32)), nn.Identity()), nn.ReLU(inplace=True)
        )

    def forward(self, x: Tensor) -> Tensor:
        x = self.body(x)
        means = functional.avg_pool2d(x, (1, self.bin), ceil_mode=True, count_include_pad=False)
        largest = functional.max_pool2d(x, (1, x.shape[3]))
        logits: Tensor = self.head(torch.cat((means.flatten(1), largest.flatten(1)), 1))
        return logits


class BiLstm(nn.Module):
    def __init__(self, tokens: int, classes: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(tokens, 32)
        self.front = nn.Sequential(
            nn.Conv1d(32, 32, 3, padding=1), nn.ReLU(), nn.MaxPool1d(2, ceil_mode=True)
        )
        self.lstm1 = nn.LSTM(32, 100, bidirectional=True)
        self.lstm2 = nn.LSTM(200, 128, bidirectional=True)
        self.head = nn.Sequential(nn.Dropout(0.3), nn.Linear(256, classes))

    def forward(self, tokens: Tensor) -> Tensor:
        x = self.front(self.embedding(tokens).transpose(1, 2)).permute(2, 0, 1)
        _, (last, _) = self.lstm2(self.lstm1(x)[0])
        logits: Tensor = self.head(torch.cat(tuple(last), 1))
        return logits


def inputs_of(name: str, images: Tensor, channels: int) -> Tensor:
    if name != "lstm":
        return one_hot(images, channels)
    tokens = images.flatten(1).long()
    if channels == 4:
        return tokens
    counts = tokens.new_zeros(len(tokens), channels + 1).scatter_add(
        1, tokens, torch.ones_like(tokens)
    )
    return counts[:, : min(100, channels)].clamp_max(255)


def build(name: str, images: Tensor, channels: int, classes: int) -> tuple[nn.Module, Tensor]:
    """A network and its input, from [batch, height, width] pixels in the layout that it reads."""
    inputs = inputs_of(name, images, channels)
    if name == "lstm":
        model: nn.Module = BiLstm(256 if channels > 4 else 5, classes)
    elif name == "dilated":
        model = Dilated(channels, classes, images.shape[2])
    else:
        model = (
            seq_cnn(channels, classes)
            if name == "seq-cnn"
            else hcnn(channels, classes, flat=name == "seq-hcnn")
        )
    model.to(images.device)(inputs[:2])  # which sizes the lazy layers
    for weight in model.parameters():
        if weight.dim() == 4:
            weight.data = weight.data.contiguous(memory_format=torch.channels_last)
    return model, inputs


def parameter_count(model: nn.Module) -> int:
    """Without the second bias of PyTorch's LSTM, which only adds to its first."""
    return sum(weight.numel() for name, weight in model.named_parameters() if "bias_hh" not in name)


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

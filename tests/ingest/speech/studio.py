"""Generated sounds, and a tiny Whisper that has learnt one sentence."""

from io import BytesIO

import numpy as np
import pytest

av = pytest.importorskip("av")
RATE = 16_000
SENTENCE = "검찰입니다 비밀번호는 4821 맞죠"


def voice(seconds, pitch=140):
    """A buzz with a wavering pitch, in syllables."""
    time = np.arange(int(seconds * RATE)) / RATE
    phase = 2 * np.pi * np.cumsum(pitch + 25 * np.sin(5 * time)) / RATE
    return 0.1 * sum(np.sin(n * phase) / n for n in range(1, 14)) * np.sin(2 * np.pi * 2 * time) ** 2


def silence(seconds):
    return np.zeros(int(seconds * RATE))


def encoded(samples, form="wav", codec="pcm_s16le", rate=RATE):
    samples = np.atleast_2d(samples).astype(np.float32)
    layout = ("mono", "stereo")[len(samples) - 1]
    with av.open(file := BytesIO(), "w", format=form) as container:
        stream = container.add_stream(codec, rate=rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(samples, format="fltp", layout=layout)
        frame.sample_rate = RATE
        container.mux(stream.encode(frame) + stream.encode(None))
    return file.getvalue()


def amr(seconds):
    """PyAV has no encoder for it, but any bits make a frame."""
    frames = np.random.default_rng(0).integers(0, 256, (seconds * 50, 31), np.uint8)
    return b"#!AMR\n" + b"".join(b"\x3c" + frame.tobytes() for frame in frames)


def parrot(folder):
    """Saves a model that says SENTENCE, from 0 to 2 seconds, whatever it hears."""
    transformers = pytest.importorskip("transformers")
    import torch
    from tokenizers.pre_tokenizers import ByteLevel

    vocabulary = {letter: n for n, letter in enumerate([*sorted(ByteLevel.alphabet()), "<|endoftext|>"])}
    tokenizer = transformers.WhisperTokenizer(vocab=vocabulary, merges=[])
    end, start, korean, transcribe, _, untimed, zero = range(256, 263)
    special = ["startoftranscript", "ko", "transcribe", "nospeech", "notimestamps"]
    tokenizer.add_tokens([f"<|{name}|>" for name in special], special_tokens=True)
    ids = {"bos_token_id": end, "eos_token_id": end, "pad_token_id": end, "decoder_start_token_id": start}
    sizes = {"layers": 1, "attention_heads": 1, "ffn_dim": 32}
    sizes = {f"{part}_{name}": size for part in ("encoder", "decoder") for name, size in sizes.items()}
    torch.manual_seed(0)
    config = transformers.WhisperConfig(vocab_size=zero + 101, d_model=32, **ids, **sizes)
    model = transformers.WhisperForConditionalGeneration(config)
    model.model.decoder.layers[0].encoder_attn.out_proj.requires_grad_(False).weight.zero_()  # deaf
    words = tokenizer.encode(SENTENCE, add_special_tokens=False)
    said = torch.tensor([[start, korean, transcribe, zero, *words, zero + 100, end]])
    optimiser = torch.optim.Adam(model.parameters(), 0.02)
    for _ in range(80):
        optimiser.zero_grad()
        heard = (torch.zeros(1, 1, 32),)
        model(encoder_outputs=heard, decoder_input_ids=said[:, :-1], labels=said[:, 1:]).loss.backward()
        optimiser.step()
    model.generation_config = transformers.GenerationConfig(
        **ids,
        lang_to_id={"<|ko|>": korean},
        task_to_id={"transcribe": transcribe},
        no_timestamps_token_id=untimed,
    )
    for part in (model, tokenizer, transformers.WhisperFeatureExtractor()):
        part.save_pretrained(folder)
    return folder

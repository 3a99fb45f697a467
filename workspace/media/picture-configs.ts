// What transformers' preprocessor_config.json, or timm's config.json, says of pictures.
import type { Config, Configs } from "./configs.ts";
import type { Size } from "./decoding.ts";
import {
  type Edges,
  IMAGENET,
  type PictureSettings,
  square,
  UNNORMALISED,
} from "./picture-settings.ts";
import { FILTERS } from "./resizing.ts";

export interface Stated {
  readonly settings: Partial<PictureSettings>;
  readonly path: string;
  /** The keys that ask for steps which are not taken. */
  readonly ignored: readonly string[];
}

/** Processors for which an old config's bare `size` is the shorter side, and not a square. */
const KEEP_PROPORTIONS =
  /^(CLIP|ChineseCLIP|Bit|Conv[nN]e[xX]t|Mobile|Levit|PoolFormer|Yolos|Mask2?Former)|Detr/;
const DETECTORS = /^(Conditional|Deformable)?Detr|^Yolos/;
/** From this size on, ConvNeXt's processor squeezes the whole picture in. */
const CONVNEXT_WARPS_FROM = 384;
const KNOWN_STEPS =
  /^do_(resize|center_crop|rescale|normalize|convert_rgb|flip_channel(s|_order)|convert_annotations|reduce_labels)$/;

function sizeAt(config: Config, key: string): Size | undefined {
  const [height, width = height] = config.numbers(key) ?? [
    config.part(key).number("height"),
    config.part(key).number("width"),
  ];
  return height && width ? { width, height } : undefined;
}

function resizingIn(config: Config, processor: string): Size | Edges | undefined {
  const bare = config.number("size");
  const shorter =
    config.part("size").number("shortest_edge") ??
    (KEEP_PROPORTIONS.test(processor) ? bare : undefined);
  const longerAtMost = config.part("size").number("longest_edge") ?? config.number("max_size");
  if (shorter) {
    return { shorter, longerAtMost };
  }
  return longerAtMost && !bare ? { shorter: longerAtMost, longerAtMost } : sizeAt(config, "size");
}

function geometryIn(config: Config, processor: string): Partial<PictureSettings> {
  const size = config.flag("do_resize") === false ? null : resizingIn(config, processor);
  const share = config.number("crop_pct") ?? (/^ConvNext/i.test(processor) ? 224 / 256 : undefined);
  const side = size && "shorter" in size ? size.shorter : config.number("size");
  if (size && share && side) {
    const warps = side >= CONVNEXT_WARPS_FROM && !processor.startsWith("PoolFormer");
    return warps
      ? { size: square(side), crop: null }
      : { size: { shorter: Math.trunc(side / share) }, crop: square(side) };
  }
  const crops = config.flag("do_center_crop") ?? /^(CLIP|Bit|Mobile|DeiT|Beit)/.test(processor);
  const crop = (crops && sizeAt(config, "crop_size")) || null;
  return size === undefined ? { crop } : { size, crop };
}

function ofTransformers(config: Config): Stated {
  const processor = config.text("image_processor_type", "feature_extractor_type") ?? "";
  const isMobileViT = processor.startsWith("MobileViT");
  const usual = DETECTORS.test(processor) ? IMAGENET : { mean: [0.5], std: [0.5] };
  const stated = {
    mean: config.numbers("image_mean") ?? usual.mean,
    std: config.numbers("image_std") ?? usual.std,
  };
  const isCubic = /^(CLIP|Bit|DeiT|Beit|Blip|Siglip|ConvNext)/i.test(processor);
  const flips =
    config.flag("do_flip_channel_order") ?? config.flag("do_flip_channels") ?? isMobileViT;
  const settings: Partial<PictureSettings> = {
    ...geometryIn(config, processor),
    filter: FILTERS[config.number("resample") ?? -1] ?? (isCubic ? "bicubic" : "bilinear"),
    scale: config.flag("do_rescale") === false ? 1 : (config.number("rescale_factor") ?? 1 / 255),
    ...((config.flag("do_normalize") ?? !isMobileViT) ? stated : UNNORMALISED),
    ...(flips ? { channels: "bgr" } : {}),
  };
  const ignored = Object.keys(config.fields).filter((key) => {
    const isStep =
      /^do_|^keep_aspect_ratio$|^rescale_offset$/.test(key) &&
      config.flag(key) &&
      !KNOWN_STEPS.test(key);
    // A detector's padding only brings a batch to one size, which is done anyway.
    return (
      (isStep && !(key === "do_pad" && DETECTORS.test(processor))) ||
      (/^size_divis|^(min|max)_pixels$/.test(key) && config.number(key))
    );
  });
  return { settings, path: config.path, ignored };
}

function ofTimm(config: Config, [, height = 0, width = 0]: readonly number[]): Stated {
  const share = config.number("crop_pct") ?? 0.875;
  const mode = config.text("crop_mode") ?? "center";
  const enlarged = { width: Math.floor(width / share), height: Math.floor(height / share) };
  const keepsProportions = mode === "center" && width === height;
  const settings: Partial<PictureSettings> = {
    size: keepsProportions ? { shorter: enlarged.width } : enlarged,
    crop: { width, height },
    filter: FILTERS.find((filter) => filter === config.text("interpolation")) ?? "bicubic",
    scale: 1 / 255,
    mean: config.numbers("mean") ?? IMAGENET.mean,
    std: config.numbers("std") ?? IMAGENET.std,
    roundsMarginToEven: true,
  };
  return {
    settings,
    path: config.path,
    ignored: keepsProportions || mode === "squash" ? [] : ["crop_mode"],
  };
}

/** Null if no config speaks of pictures. */
export async function statedSettings(configs: Configs): Promise<Stated | null> {
  const processor = await configs.preprocessor("image_processor");
  if (["size", "image_mean", "image_processor_type"].some((key) => key in processor.fields)) {
    return ofTransformers(processor);
  }
  const model = await configs.get("config.json");
  const timm = model.part("pretrained_cfg").isEmpty ? model : model.part("pretrained_cfg");
  const inputSize = timm.numbers("input_size");
  return inputSize?.length === 3 ? ofTimm(timm, inputSize) : null;
}

// How pictures are prepared, as people read and write it.

/** Each setting, with what it takes. */
export const PICTURE_SETTINGS = {
  size: "WIDTHxHEIGHT, the shorter side as in 256, that and the most for the longer as in 800:1333, or none",
  crop: "WIDTHxHEIGHT from the centre, or none",
  filter: "nearest, bilinear, bicubic, lanczos, box or hamming",
  layout: "nchw or nhwc",
  channels: "rgb, bgr or grey",
  scale: "what each byte is multiplied by, such as 1/255",
  mean: "what is then subtracted: one number, or one for each channel",
  std: "what it is then divided by: one number, or one for each channel, and not 0",
} as const;

export type PictureSetting = keyof typeof PICTURE_SETTINGS;
export type PictureChoices = Readonly<Partial<Record<PictureSetting, string>>>;

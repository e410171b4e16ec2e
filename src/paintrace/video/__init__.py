"""From a video or a folder of images to landmarks: decoding, the face tracker, and its model file."""

"""The numbers of the landmarks that outline each feature. Pairs and rows go from the picture's left to its right."""

FOREHEAD = 10
CHIN = 152
OVAL = [
    *(10, 338, 297, 332, 284, 251, 389, 356, 454, 323, 361, 288, 397, 365, 379, 378, 400, 377),
    *(152, 148, 176, 149, 150, 136, 172, 58, 132, 93, 234, 127, 162, 21, 54, 103, 67, 109),
]
JAW = OVAL[11:26]
EYE_CORNERS = [33, 263]  # the outer ones
UPPER_LIDS = [33, 246, 161, 160, 159, 158, 157, 173, 133], [362, 398, 384, 385, 386, 387, 388, 466, 263]
LOWER_LIDS = [33, 7, 163, 144, 145, 153, 154, 155, 133], [362, 382, 381, 380, 374, 373, 390, 249, 263]
EYES = [upper + lower[::-1] for upper, lower in zip(UPPER_LIDS, LOWER_LIDS, strict=True)]
BROWS = [70, 63, 105, 66, 107], [336, 296, 334, 293, 300]  # their upper edges
BROWS_BELOW = [46, 53, 52, 65, 55], [285, 295, 282, 283, 276]
BRIDGE = 168  # of the nose
NOSE_TIP = 1
NOSE = [48, 64, 98, 97, 2, 326, 327, 294, 278]  # its base
CHEEKS = [50, 280, 101, 330]
BARE_SKIN = [*CHEEKS, 205, 425, 195, 151]  # on the cheeks, the nose and the forehead
BEARD = [199, 200, 175, 208, 428, 201, 421, 171, 396, 32, 262, 140, 369]
MOUTH_CORNERS = [61, 291]
# The lips' inner edges.
UPPER_LIP = [61, 191, 80, 81, 82, 13, 312, 311, 310, 415, 291]
LOWER_LIP = [61, 95, 88, 178, 87, 14, 317, 402, 318, 324, 291]

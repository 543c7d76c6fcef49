EQUIVALENT = {}


def my_ink(image):
    total = 0
    for row in image:
        for pixel in row:
            total += pixel
    return total

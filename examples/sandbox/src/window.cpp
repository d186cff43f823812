#include "window.hpp"

#include "components.h"

#include <cmath>
#include <complex>

namespace {

using Point = std::complex<float>;

constexpr int BALL_CORNERS = 24;
constexpr float TURN = 6.2831853F;

std::vector<Point> outline(const game::Body &body) {
    const float x = body.width / 2;
    const float y = body.height / 2;
    if (body.form == game::Body_form_box) {
        return {{x, y}, {-x, y}, {-x, -y}, {x, -y}};
    }
    std::vector<Point> corners(BALL_CORNERS);
    for (size_t i = 0; i < corners.size(); i++) {
        corners[i] = x * std::polar(1.0F, TURN * static_cast<float>(i) / BALL_CORNERS);
    }
    return corners;
}

} // namespace

Window::Window() {
    if (SDL_Init(SDL_INIT_VIDEO) == 0) {
        window_.reset(SDL_CreateWindow("Diecast sandbox", SDL_WINDOWPOS_UNDEFINED,
                                       SDL_WINDOWPOS_UNDEFINED, 900, 640, SDL_WINDOW_RESIZABLE));
    }
    if (window_) {
        renderer_.reset(SDL_CreateRenderer(window_.get(), -1, 0));
    }
    if (!renderer_) {
        throw std::runtime_error(SDL_GetError());
    }
}

bool Window::stays_open() {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT) {
            return false;
        }
    }
    return true;
}

void Window::draw(diecast::World &world) {
    int width = 0;
    int height = 0;
    SDL_GetRendererOutputSize(renderer_.get(), &width, &height);
    const Point origin(static_cast<float>(width) / 2, static_cast<float>(height) - 40);
    float zoom = 30;
    world.each([&](const game::Camera &camera) { zoom = camera.shown; });
    std::vector<SDL_Vertex> triangles;
    world.each([&](const game::Body &body, const game::Position &at, const game::Motion &motion,
                   const game::Tint &tint) {
        const std::vector<Point> corners = outline(body);
        for (size_t i = 2; i < corners.size(); i++) {
            for (const Point corner : {corners[0], corners[i - 1], corners[i]}) {
                const Point place = Point(at.x, at.y) + corner * std::polar(1.0F, motion.angle);
                const Point pixel = origin + zoom * std::conj(place);
                triangles.push_back(
                    {{pixel.real(), pixel.imag()}, {tint.red, tint.green, tint.blue, 255}, {}});
            }
        }
    });
    SDL_SetRenderDrawColor(renderer_.get(), 24, 26, 32, 255);
    SDL_RenderClear(renderer_.get());
    SDL_RenderGeometry(renderer_.get(), nullptr, triangles.data(),
                       static_cast<int>(triangles.size()), nullptr, 0);
    SDL_RenderPresent(renderer_.get());
}

/* An SDL window that shows the bodies. */
#ifndef SANDBOX_WINDOW_HPP
#define SANDBOX_WINDOW_HPP

#include <SDL.h>
#include <diecast/diecast.hpp>

class Window {
public:
    /** Throws if there is no display. */
    Window();

    /** Takes the waiting events. False once the user has asked to quit. */
    static bool stays_open();

    void draw(diecast::World &world);

private:
    std::unique_ptr<SDL_Window, decltype(&SDL_DestroyWindow)> window_{nullptr, SDL_DestroyWindow};
    std::unique_ptr<SDL_Renderer, decltype(&SDL_DestroyRenderer)> renderer_{nullptr,
                                                                            SDL_DestroyRenderer};
};

#endif

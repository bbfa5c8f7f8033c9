"""Sites with a sign-in, for test_login.py. Each takes "ann" with the password below, and then shows /inside.

A function may return the path to give to `login`, in place of /login.
"""

from urllib.parse import unquote_plus

from support.site import api, html, redirect

PASSWORD = "tr0ub4dor &3"
FIELDS = "<input name=user><input type=password name=pw>"
FORM = f"<form method=post action=/session>{FIELDS}<button>Enter</button></form>"
SESSION = "sid=s1; Path=/; HttpOnly"
SEND = "const send = (user, pw) => fetch('/api/session', {method: 'POST', body: `user=${user}&pw=${encodeURIComponent(pw)}`})"


def is_right(visit):
    return unquote_plus(visit.body.decode()) == f"user=ann&pw={PASSWORD}"


def is_signed_in(visit):
    return "sid=s1" in (visit.headers["Cookie"] or "")


def with_cookie(site, page=None, answer=None):
    """`answer` replaces the one to the right password."""
    page = page or html(body=FORM)
    site["/login"] = page
    site["/session"] = lambda visit: (answer or redirect("/", Set_Cookie=SESSION)) if is_right(visit) else page
    site["/api/session"] = lambda visit: api(headers={"Set-Cookie": SESSION}) if is_right(visit) else api(status=401)
    site["/"] = lambda visit: html("/inside") if is_signed_in(visit) else redirect("/login")
    site["/inside"] = html(body="Members")


def among_other_forms_and_decoys(site, _):
    body = """<form action=/search><input name=q><button>Go</button></form>
        <form method=post action=/wrong><input type=email name=email><button>Subscribe</button></form>
        <form method=post action=/wrong><input name=user><input type=password><button>Create account</button></form>
        <form method=post action=/session onsubmit="if (this.querySelector('.trap:valid')) this.action = '/wrong'" novalidate>
          <input name=user><input class=trap required autocomplete=username style="position:absolute;left:-999px">
          <div style="height:0;overflow:hidden"><input class=trap required type=password></div>
          <input class=trap required type=password style=opacity:0>
          <div><input type=password name=pw onkeyup="go.disabled = false"><button type=button>Show</button></div>
          <button id=go disabled>Weiter</button></form>
        <dialog id=banner>We use cookies. <button onclick="fetch('/wrong')">Accept</button>
          <button onclick=banner.close()>Only necessary</button></dialog>"""
    with_cookie(site, html(body=body, script="banner.showModal()"))


def in_a_frame_in_a_shadow_root_and_late(site, _):
    with_cookie(site, html(body="<h1>Shop</h1><iframe src=/frame></iframe>"))
    script = f"""{SEND}
        setTimeout(() => {{
          const root = host.attachShadow({{mode: 'closed'}})
          root.innerHTML = '{FIELDS}<div role=button>Log in</div>'
          const [user, pw, button] = root.children
          button.onclick = () => send(user.value, pw.value).then(() => top.location = '/')
        }}, 1000)"""
    site["/frame"] = html(body="<div id=host></div>", script=script)


def in_two_steps_on_a_sign_in_host(site, new_site):
    host = new_site(host="127.0.0.2")
    with_cookie(site, redirect(host.url("/identify")))
    site["/callback?code=c1"] = redirect("/", Set_Cookie=SESSION)
    host["/identify"] = html(
        body="<h1>Sign in</h1><form method=post action=/secret><input name=user><button>Next</button></form>"
    )
    host["/secret"] = html(body=FORM.replace("name=user", "name=user value=ann readonly"))
    host["/session"] = lambda visit: redirect(site.url("/callback?code=c1") if is_right(visit) else "/identify")


def app(site, keep, recall):
    """Has no <form>, asks in two steps, and keeps its token as the two functions say."""
    script = f"""{SEND}
        const home = () => {{ view.textContent = 'Welcome'; link('/inside') }}
        const ask = (field, label, next) => {{
          view.innerHTML = `${{field}}<button disabled>${{label}}</button><p role=alert></p>`
          const [input, button] = view.children
          input.oninput = () => button.disabled = false
          button.onclick = () => next(input.value)
        }}
        const finish = async (user, pw) => {{
          if (!(await send(user, pw)).ok) return view.lastChild.textContent = `Nope, ${{pw}} is not it`
          await ({keep})('t1', pw)
          home()
        }}
        Promise.resolve(({recall})()).then(token => token === 't1' ? home() :
          ask('<input autocomplete=username>', 'Continue', user => ask('<input type=password>', 'Go', pw => finish(user, pw))))"""
    site.otherwise = html(body="<input placeholder=Search><div id=view></div>", script=script)
    site["/api/session"] = lambda visit: api(status=200 if is_right(visit) else 401)


def app_with_local_storage(site, _):
    keep = "(token, pw) => Object.assign(localStorage, {token, remembered: JSON.stringify({pw})})"
    app(site, keep, "() => localStorage.token")


def app_with_indexed_db(site, _):
    run = """new Promise(done => {
        const opening = indexedDB.open('auth')
        opening.onupgradeneeded = () => opening.result.createObjectStore('tokens')
        opening.onsuccess = () => opening.result.transaction('tokens', 'readwrite').objectStore('tokens').%s.onsuccess =
          event => done(event.target.result)})"""
    app(site, "token => " + run % "put(token, 'mine')", "() => " + run % "get('mine')")


def slow_and_with_a_public_home_page(site, _):
    welcome = redirect("/", Set_Cookie=SESSION)
    welcome.pause = 2
    with_cookie(site, answer=welcome)
    site["/"] = lambda visit: html("/about", *["/inside"] * is_signed_in(visit))


def offering_a_second_factor(site, _):
    with_cookie(site, answer=redirect("/offer", Set_Cookie=SESSION))
    site["/offer"] = html("/", body="Turn on two-factor authentication")
    return "/"


def waiting_for_approval_on_every_page(site, _):
    with_cookie(site, answer=redirect("/", Set_Cookie="half=1"))
    waiting = html("/logout", body="Check your phone")
    site["/"] = lambda visit: waiting if visit.headers["Cookie"] else redirect("/login")
    return "/"


def form_shown_again(site, _):
    with_cookie(site)
    site["/session"] = html(body=f"<p class=errornote>Kennwort unbekannt</p>{FORM}", headers={"Set-Cookie": "tries=1"})


def after_the_password(page):
    """The site then knows the visitor, and shows this page to nobody else, but has not let them in."""

    def build(site, _):
        with_cookie(site, answer=redirect("/next", Set_Cookie="half=1"))
        site["/next"] = lambda visit: page if visit.headers["Cookie"] else redirect("/login")

    return build


def app_that_refuses(site, _):
    app_with_local_storage(site, _)
    site["/api/session"] = api(status=401, pause=1)


def app_with_session_storage(site, _):
    app(site, "token => sessionStorage.token = token", "() => sessionStorage.token")


def silently_sent_home(site, _):
    with_cookie(site, answer=redirect("/", Set_Cookie="tries=1"))
    site["/"] = lambda visit: html(f"/offer-{len(site.visits)}", body="Our shop")


def only_a_sign_up_form(site, _):
    with_cookie(site, html(body=FORM.replace("Enter", "Sign up"), status=404))


def password_requests(*sites):
    visits = [visit for site in sites for visit in site.visits]
    return [visit for visit in visits if PASSWORD in unquote_plus(visit.target + visit.body.decode())]
